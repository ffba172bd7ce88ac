#include "run/paste/rules/unlike_runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "run/paste/text/excerpt.h"

namespace paste {
namespace {

using TermSet = std::set<std::string_view>;

TermSet TermsOf(std::string_view joined) {
  const Words terms = Split(joined, kTermSeparator);
  return {terms.begin(), terms.end()};
}

/// One thing that can differ between runs with equal labels.
struct Aspect {
  std::string FoundRun::*terms;
  std::string FoundRun::*known;  ///< Empty where the text does not tell.
  std::string& (*field)(record::Run&);
  std::string_view consequence;
};

/// By workload, the terms that some runs have and others of the same pool lack.
std::map<std::string, TermSet> TellingTerms(const Aspect& aspect, ReadState& state) {
  using Pool = std::tuple<std::string, std::string, std::string, std::string, std::string,
                          std::optional<int>>;
  std::map<Pool, const FoundRun*> first_of_pool;
  std::map<std::string, TermSet> telling;
  for (const FoundRun& record : state.records) {
    if ((record.*aspect.known).empty()) continue;
    const record::Run& run = record.run;
    const Pool pool(run.workload.name, run.workload.id, run.scheduler, run.variant, run.label,
                    run.n);
    const FoundRun& first = *first_of_pool.try_emplace(pool, &record).first->second;
    TermSet& terms = telling[run.workload.name];
    const std::size_t known = terms.size();
    const TermSet firsts = TermsOf(first.*aspect.terms);
    const TermSet own = TermsOf(record.*aspect.terms);
    std::set_symmetric_difference(firsts.begin(), firsts.end(), own.begin(), own.end(),
                                  std::inserter(terms, terms.end()));
    if (terms.size() == known) continue;
    state.Say(record.line, Severity::kNote,
              fmt::format("this run is not pooled with that of line {}: {}", first.line,
                          aspect.consequence));
  }
  return telling;
}

/// Across all schedulers and n, so that like is still compared with like.
void KeepApartBy(const Aspect& aspect, ReadState& state) {
  const auto telling = TellingTerms(aspect, state);
  std::map<TermSet, std::string> spellings;
  for (FoundRun& record : state.records) {
    if ((record.*aspect.known).empty()) continue;
    Words own = Split(record.*aspect.terms, kTermSeparator);
    std::erase_if(own,
                  [&](auto term) { return !telling.at(record.run.workload.name).contains(term); });
    const auto spelling = spellings.try_emplace({own.begin(), own.end()}, Join(own, " ")).first;
    std::string& field = aspect.field(record.run);
    field = Trim(fmt::format("{} {}", field, spelling->second));
  }
}

}  // namespace

void KeepUnlikeRunsApart(ReadState& state) {
  const auto label = [](record::Run& run) -> std::string& { return run.label; };
  const auto work = [](record::Run& run) -> std::string& { return run.workload.id; };
  KeepApartBy({&FoundRun::call, &FoundRun::call, work, "its arguments make it other work"}, state);
  KeepApartBy({&FoundRun::launch, &FoundRun::call, label, "it was started another way"}, state);
  KeepApartBy({&FoundRun::kernel, &FoundRun::kernel, label, "uname says something else"}, state);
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
