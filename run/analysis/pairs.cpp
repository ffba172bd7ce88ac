#include "run/analysis/pairs.h"

#include <map>
#include <tuple>

#include "run/analysis/grouper.h"

namespace analysis {
namespace {

void AddStepsInN(const Study& study, std::vector<GroupPair>& pairs) {
  // Pasted runs at different n often come from different machines; --cpus vouches for one.
  const bool one_machine = study.key.cpus.has_value();
  std::map<std::pair<std::size_t, Axes>, std::size_t> latest;
  for (std::size_t index = 0; index < study.groups.size(); ++index) {
    const Group& group = study.groups[index];
    if (!group.n) continue;
    auto before = latest.find({group.row, group.axes});
    if (group.axes.bind == record::Bind::kNone) {
      // A sweep that binds must stop binding where n outgrows the cores.
      Axes bound_axes = group.axes;
      bound_axes.bind = record::Bind::kCores;
      const auto bound = latest.find({group.row, bound_axes});
      if (bound != latest.end() && (before == latest.end() || study.groups[bound->second].n >
                                                                  study.groups[before->second].n)) {
        before = bound;
      }
    }
    if (before != latest.end()) pairs.push_back({Across::kN, index, before->second, one_machine});
    latest[{group.row, group.axes}] = index;
  }
}

void AddRowsOverBaseline(const Study& study, std::vector<GroupPair>& pairs) {
  // Where the baseline has no runs, the next row stands in for it.
  std::map<std::pair<Axes, std::optional<int>>, std::size_t> baselines;
  for (std::size_t index = 0; index < study.groups.size(); ++index) {
    const Group& group = study.groups[index];
    const std::size_t over = baselines.try_emplace({group.axes, group.n}, index).first->second;
    if (over == index) continue;
    const bool same_toolchain = study.rows[group.row].setting.toolchain ==
                                study.rows[study.groups[over].row].setting.toolchain;
    pairs.push_back({Across::kRows, index, over, same_toolchain});
  }
}

void AddLoadsOverNone(const Study& study, std::vector<GroupPair>& pairs) {
  std::map<std::tuple<std::size_t, Axes, std::optional<int>>, std::size_t> unloaded;
  for (std::size_t index = 0; index < study.groups.size(); ++index) {
    const Group& group = study.groups[index];
    Axes axes = group.axes;
    axes.load = axes.load_nice = 0;
    if (group.axes.load == 0) {
      unloaded[{group.row, axes, group.n}] = index;
    } else if (const auto over = unloaded.find({group.row, axes, group.n});
               over != unloaded.end()) {
      pairs.push_back({Across::kLoad, index, over->second});
    }
  }
}

}  // namespace

std::vector<GroupPair> PairsOf(const Study& study) {
  std::vector<GroupPair> pairs;
  AddStepsInN(study, pairs);
  AddRowsOverBaseline(study, pairs);
  AddLoadsOverNone(study, pairs);
  // Runs that name no scheduler could come from any mixture of them.
  const auto is_named = [&](std::size_t group) {
    return IsNamed(study.rows[study.groups[group].row].setting);
  };
  std::erase_if(pairs,
                [&](const GroupPair& pair) { return !is_named(pair.of) || !is_named(pair.over); });
  return pairs;
}

std::vector<RunPair> VerdictPairs(const std::vector<record::Run>& one_run_each) {
  Grouper sorter;
  for (const record::Run& run : one_run_each) sorter.Add(run);
  std::vector<RunPair> run_pairs;
  for (const Study& study : std::move(sorter).Finish(std::nullopt)) {
    for (const GroupPair& pair : PairsOf(study)) {
      if (!pair.gets_verdict) continue;
      run_pairs.push_back({study.groups[pair.of].samples.front().position,
                           study.groups[pair.over].samples.front().position});
    }
  }
  return run_pairs;
}

}  // namespace analysis
