#include "run/analysis/grouper.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "run/base/shell_text.h"

namespace analysis {
namespace {

std::optional<double> UnplannedShare(const record::Run& run) {
  if (!run.budget) return run.other_share;
  if (!run.budget->other || !run.wall || !run.cpus) return std::nullopt;
  // Without the load's own share, strangers cannot be told from it.
  if (run.load > 0 && !run.load_share) return std::nullopt;
  return (*run.budget->other / *run.wall - run.load * run.load_share.value_or(0)) / *run.cpus;
}

Sample SampleOf(const record::Run& run) {
  Sample sample{.wall = run.wall,
                .cpu = run.cpu,
                .cpu_is_total = !run.budget && run.cpu == run.total_cpu,
                .user = run.user,
                .sys = run.sys,
                .server_cpu = run.server_cpu,
                .ideal = run.ideal,
                .budget = run.budget,
                .tasks = run.tasks,
                .skew = run.skew,
                .slice = run.slice,
                .idle_share = run.idle_share,
                .other_share = UnplannedShare(run),
                .load_share = run.load_share,
                .max_rss_bytes = run.max_rss_bytes};
  if (run.metric) sample.metric = run.metric->value;
  if (run.host) sample.load_average = run.host->load_average;
  if (run.sweep) {
    sample.round = run.sweep->round;
    if (run.sweep->rule == record::StoppingRule::kUntilClear) {
      sample.until_clear_comparisons = run.sweep->comparisons;
    }
  }
  return sample;
}

/// A rank knows only its own arguments, and started alone it would repeat a different run.
std::string CommandOf(const record::Run& run) {
  std::string command = base::ShellCommand(run.command);
  const bool is_a_ranks = run.budget && run.n > 1 &&
                          std::filesystem::path(run.command.front()).filename() == "reverbmp";
  if (!is_a_ranks) return command;
  return fmt::format("mpirun -n {0} --host localhost:{0} --bind-to {1} {2}", *run.n,
                     run.bind == record::Bind::kCores ? "core" : "none", command);
}

bool SameWord(const std::string& a, const std::string& b) {
  return strcasecmp(a.c_str(), b.c_str()) == 0;
}

void NameRows(std::vector<Row>& rows) {
  std::map<std::string, int> uses;
  for (const Row& row : rows) ++uses[NameOf(row.setting)];
  std::map<std::string, int> given;
  for (Row& row : rows) {
    const std::string name = NameOf(row.setting);
    row.name = uses[name] == 1 ? name : fmt::format("{} #{}", name, ++given[name]);
  }
}

void OrderRows(Study& study, const std::optional<std::string>& baseline) {
  std::vector<std::size_t> order(study.rows.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return ListedBefore(study.rows[a].setting, study.rows[b].setting);
  });
  if (baseline) {
    std::stable_partition(order.begin(), order.end(),
                          [&](std::size_t row) { return AnswersTo(study.rows[row], *baseline); });
  }
  std::vector<Row> rows;
  std::vector<std::size_t> places(order.size());
  for (const std::size_t row : order) {
    places[row] = rows.size();
    rows.push_back(std::move(study.rows[row]));
  }
  study.rows = std::move(rows);
  for (Group& group : study.groups) group.row = places[group.row];
}

void OrderGroups(std::vector<Group>& groups) {
  // Binding comes after n, since one sweep binds the small n and not the large.
  const auto place = [](const Group& group) {
    Axes unbound = group.axes;
    unbound.bind.reset();
    return std::tuple(group.row, unbound, group.n, group.axes.bind);
  };
  std::ranges::sort(groups, [&](const Group& a, const Group& b) { return place(a) < place(b); });
  for (Group& group : groups) {
    std::stable_sort(group.samples.begin(), group.samples.end(),
                     [](const Sample& a, const Sample& b) {
                       return std::tie(a.block, a.round) < std::tie(b.block, b.round);
                     });
  }
}

void KeepOneKindOfCpuTime(Study& study) {
  for (const Group& group : study.groups) {
    for (const Sample& sample : group.samples) {
      if (sample.cpu && !sample.cpu_is_total) study.cpu_is_total = false;
    }
  }
  if (study.cpu_is_total) return;
  for (Group& group : study.groups) {
    for (Sample& sample : group.samples) {
      if (!sample.cpu || !sample.cpu_is_total) continue;
      sample.cpu.reset();
      ++study.unlike_cpu_times;
    }
  }
}

}  // namespace

bool AnswersTo(const Row& row, const std::string& word) {
  return SameWord(word, row.name) || SameWord(word, row.setting.scheduler) ||
         SameWord(word, row.setting.variant) || SameWord(word, row.setting.label);
}

std::size_t Grouper::OriginNumber(const std::string& id) {
  return origins_.try_emplace(id, origins_.size()).first->second;
}

Grouper::OpenStudy& Grouper::StudyFor(const record::Run& run) {
  const auto [entry, is_new] = study_numbers_.try_emplace(StudyKeyOf(run), studies_.size());
  if (is_new) {
    const StudyKey& key = entry->first;
    const int next_machine = static_cast<int>(machines_.size()) + 1;
    const int machine = machines_.try_emplace(key.Machine(), next_machine).first->second;
    studies_.push_back({.study = {.key = key, .machine = machine, .workload = run.workload}});
  }
  return studies_[entry->second];
}

void Grouper::Add(const record::Run& run) {
  OpenStudy& open = StudyFor(run);
  Study& study = open.study;

  const auto [row, is_new_row] = open.rows.try_emplace(SettingOf(run), study.rows.size());
  if (is_new_row)
    study.rows.push_back({.setting = row->first, .host = run.host, .build = run.build});

  const Axes axes = AxesOf(run);
  const auto [group, is_new_group] =
      open.groups.try_emplace({row->second, axes, run.n}, study.groups.size());
  if (is_new_group) study.groups.push_back({.row = row->second, .axes = axes, .n = run.n});

  Sample sample = SampleOf(run);
  sample.position = runs_++;
  sample.boot = OriginNumber(run.host ? run.host->boot_id.value_or("") : "");
  sample.block = OriginNumber(run.sweep ? run.sweep->id : "");
  study.groups[group->second].samples.push_back(sample);

  const bool has_repeat = run.sweep && !run.sweep->repeat.empty();
  if (has_repeat || (is_new_group && !run.command.empty())) {
    const std::string command = has_repeat ? run.sweep->repeat : CommandOf(run);
    if (open.commands.insert(command).second) study.commands.push_back(command);
  }
}

std::vector<Study> Grouper::Finish(const std::optional<std::string>& baseline) && {
  std::vector<Study> studies;
  for (OpenStudy& open : studies_) {
    Study& study = open.study;
    NameRows(study.rows);
    OrderRows(study, baseline);
    OrderGroups(study.groups);
    KeepOneKindOfCpuTime(study);
    studies.push_back(std::move(study));
  }
  return studies;
}

}  // namespace analysis
