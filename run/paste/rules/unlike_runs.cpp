#include "run/paste/rules/unlike_runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "run/paste/text/excerpt.h"
#include "run/record/conditions.h"

namespace paste {
namespace {

using TermSet = std::set<std::string_view>;
using Pool = std::vector<FoundRun*>;

TermSet TermsOf(std::string_view joined) {
  const Words terms = Split(joined, kTermSeparator);
  return {terms.begin(), terms.end()};
}

/// The runs that the report would pool as they now stand, in the text's order.
std::vector<Pool> PoolsOf(ReadState& state) {
  const auto key = [](const FoundRun* record) {
    const record::Run& run = record->run;
    return std::tie(run.workload.name, run.workload.id, run.scheduler, run.variant, run.label,
                    run.n, record->conditions);
  };
  const auto less = [&](const FoundRun* a, const FoundRun* b) { return key(a) < key(b); };
  std::map<const FoundRun*, std::size_t, decltype(less)> indices(less);
  std::vector<Pool> pools;
  for (FoundRun& record : state.records) {
    const auto [found, is_new] = indices.try_emplace(&record, pools.size());
    if (is_new) pools.emplace_back();
    pools[found->second].push_back(&record);
  }
  return pools;
}

/// One thing that can differ between runs with equal labels.
struct Aspect {
  std::string FoundRun::*terms;
  std::string FoundRun::*known;  ///< If given, it is empty where the text does not tell.
  std::string& (*field)(record::Run&);
  std::string_view cause;  ///< With the cure. {} stands for `line`.
  int FoundRun::*line = &FoundRun::line;

  bool IsKnown(const FoundRun& record) const {
    return known == nullptr || !(record.*known).empty();
  }
};

/// By workload, the terms that some runs have and others of the same pool lack.
std::map<std::string, TermSet> TellingTerms(const Aspect& aspect, ReadState& state) {
  std::map<std::string, TermSet> telling;
  for (Pool& pool : PoolsOf(state)) {
    std::erase_if(pool, [&](const FoundRun* record) { return !aspect.IsKnown(*record); });
    for (const FoundRun* record : pool) {
      const FoundRun& first = *pool.front();
      if (record->*aspect.terms == first.*aspect.terms) continue;
      TermSet& terms = telling[record->run.workload.name];
      const std::size_t known = terms.size();
      const TermSet firsts = TermsOf(first.*aspect.terms);
      const TermSet own = TermsOf(record->*aspect.terms);
      std::set_symmetric_difference(firsts.begin(), firsts.end(), own.begin(), own.end(),
                                    std::inserter(terms, terms.end()));
      if (terms.size() == known) continue;
      const int line = record->*aspect.line > 0 ? record->*aspect.line : first.*aspect.line;
      state.Say(record->line, Severity::kNote,
                fmt::format("this run is not pooled with that of line {}: {}", first.line,
                            fmt::format(fmt::runtime(aspect.cause), line)));
    }
  }
  return telling;
}

/// Across all schedulers and n, so that like is still compared with like.
void KeepApartBy(const Aspect& aspect, ReadState& state) {
  const auto telling = TellingTerms(aspect, state);
  std::map<TermSet, std::string> spellings;
  for (FoundRun& record : state.records) {
    const auto terms = telling.find(record.run.workload.name);
    if (!aspect.IsKnown(record) || terms == telling.end()) continue;
    Words own = Split(record.*aspect.terms, kTermSeparator);
    std::erase_if(own, [&](auto term) { return !terms->second.contains(term); });
    const auto spelling = spellings.try_emplace({own.begin(), own.end()}, Join(own, " ")).first;
    std::string& field = aspect.field(record.run);
    field = Trim(fmt::format("{} {}", field, spelling->second));
  }
}

/// Gives each run the last interruption above it that is not part of a routine.
void MarkInterruptions(ReadState& state) {
  std::map<const FoundRun*, std::map<std::string_view, int>> before;  // Since the run above.
  auto next = state.labels.interruptions().begin();
  for (const FoundRun& record : state.records) {
    for (; next != state.labels.interruptions().end() && next->line <= record.line; ++next) {
      if (!next->text.empty()) before[&record].emplace(next->text, next->line);
    }
  }
  for (const Pool& pool : PoolsOf(state)) {
    const auto precedes = [&](std::string_view text, std::size_t at) {
      const auto found = at < pool.size() ? before.find(pool[at]) : before.end();
      return found != before.end() && found->second.contains(text);
    };
    for (std::size_t at = 0; at < pool.size(); ++at) {
      if (!before.contains(pool[at]) || pool[at] == &state.records.front()) continue;
      for (const auto& [text, line] : before.at(pool[at])) {
        // What stands between all the runs need not stand before the first.
        const bool is_routine =
            (at > 0 && precedes(text, at - 1)) || (at < 2 && precedes(text, at + 1));
        int& first = pool[at]->interruption_line;
        if (!is_routine && (first == 0 || line < first)) first = line;
      }
    }
  }
  int last = 0;
  for (FoundRun& record : state.records) {
    record.interruption_line = last = std::max(last, record.interruption_line);
    if (last > 0) record.interruption = fmt::format("from line {}", last);
  }
}

double RankedFigure(const FoundRun* record) {
  return record->run.metric ? record->run.metric->value
                            : record->run.wall.value_or(Seconds()).count();
}

}  // namespace

void KeepUnlikeRunsApart(ReadState& state) {
  for (FoundRun& record : state.records) record.conditions = record::GroupDigest(record.run);
  const auto label = [](record::Run& run) -> std::string& { return run.label; };
  const auto work = [](record::Run& run) -> std::string& { return run.workload.id; };
  KeepApartBy({&FoundRun::call, &FoundRun::call, work,
               "its arguments make it other work; to pool them, make the commands equal"},
              state);
  KeepApartBy({&FoundRun::launch, &FoundRun::call, label,
               "it was started another way; to pool them, make the commands equal"},
              state);
  KeepApartBy({&FoundRun::kernel, &FoundRun::kernel, label,
               "uname says something else; to pool them, remove its output"},
              state);
  KeepApartBy({&FoundRun::site, &FoundRun::site, label,
               "its prompt shows another host or folder; to pool them, make the prompts equal"},
              state);
  KeepApartBy(
      {&FoundRun::titles, nullptr, label,
       "the words at line {} tell them apart; to pool them, remove those or give both the same",
       &FoundRun::title_line},
      state);
  MarkInterruptions(state);
  KeepApartBy({&FoundRun::interruption, nullptr, label,
               "something may have changed at line {}; to pool them, leave nothing between them, "
               "under one command that has no variable",
               &FoundRun::interruption_line},
              state);
}

void WarnOfClusters(ReadState& state) {
  // Noise seldom leaves a gap of this many times the width of either side.
  constexpr double kGapOverWidth = 4;
  constexpr double kLeastRatio = 1.1;
  constexpr double kLeastRatioOfOneRun = 1.5;
  for (Pool& pool : PoolsOf(state)) {
    if (pool.size() < 2 || !pool[0]->run.run_id.empty()) continue;
    std::ranges::sort(pool, {}, RankedFigure);
    const auto at = [&](std::size_t i) { return RankedFigure(pool[i]); };
    for (std::size_t upper = 1; upper < pool.size() && at(0) > 0; ++upper) {
      const double width = std::max(at(upper - 1) - at(0), at(pool.size() - 1) - at(upper));
      const bool is_lone = upper == 1 || upper + 1 == pool.size();
      if (at(upper) - at(upper - 1) <= kGapOverWidth * width ||
          at(upper) < at(upper - 1) * (is_lone ? kLeastRatioOfOneRun : kLeastRatio)) {
        continue;
      }
      state.Say(
          pool[upper]->line, Severity::kWarning,
          fmt::format("pooled runs fall into two clusters, {} up to {:.4g} (line {}) and {} "
                      "from {:.4g}; if something changed, give each its own title or label",
                      upper, at(upper - 1), pool[upper - 1]->line, pool.size() - upper, at(upper)));
    }
  }
}

void WarnOfMixedTitles(ReadState& state) {
  std::map<std::tuple<std::string, std::string, std::optional<int>>, const FoundRun*> firsts;
  for (const FoundRun& record : state.records) {
    if (record.titles.empty()) continue;
    const record::Run& run = record.run;
    const FoundRun& first =
        *firsts.try_emplace({run.workload.name, run.label, run.n}, &record).first->second;
    if (first.run.scheduler == run.scheduler || first.titles == record.titles) continue;
    return state.Say(
        record.title_line, Severity::kWarning,
        fmt::format("the runs under this title are compared with those under another, "
                    "at line {}; if more than the scheduler differs, report them apart",
                    first.title_line));
  }
}

void WarnOfMixedCommands(ReadState& state) {
  // A label can account for how a run was started, but not for its arguments.
  using Work = std::tuple<std::string, std::string, std::optional<int>>;
  std::map<Work, const FoundRun*> first_of_work;
  std::map<std::pair<Work, std::string>, const FoundRun*> first_of_label;
  std::set<std::pair<std::string, std::string>> reported;
  for (const FoundRun& record : state.records) {
    if (record.call.empty()) continue;
    const Work work(record.run.workload.name, record.run.workload.id, record.run.n);
    const FoundRun* first = first_of_work.try_emplace(work, &record).first->second;
    const FoundRun* alike =
        first_of_label.try_emplace({work, record.run.label}, &record).first->second;
    if (TermsOf(first->call) == TermsOf(record.call)) {
      if (TermsOf(alike->launch) == TermsOf(record.launch)) continue;
      first = alike;
    }
    if (!reported.emplace(record.launch, record.call).second) continue;
    state.Say(record.line, Severity::kWarning,
              fmt::format("this run and that of line {} count as one workload, {}, but their "
                          "commands differ; if the work differs too, report them apart",
                          first->line, Excerpt(record.run.workload.name)));
  }
}

}  // namespace paste
