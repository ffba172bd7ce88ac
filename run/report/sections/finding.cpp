#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "run/report/sections/sections.h"

namespace report {
namespace {

std::size_t FewestRuns(const Study& study, const GroupPair& pair) {
  return std::min(study.groups[pair.of].samples.size(), study.groups[pair.over].samples.size());
}

/// With the interval of the step in n, where that step rests on the same runs.
std::string MeasuredText(const Section& section, const Overload& overload) {
  const Estimate* wall = Find(section.comparisons[overload.comparison], Quantity::kWall);
  if (!wall || !wall->ratio.interval || overload.by_boot != std::vector{wall->ratio.value}) {
    return Fixed(overload.measured, 3);
  }
  return fmt::format("{} ({})", Fixed(overload.measured, 3), IntervalText(wall->ratio));
}

std::string OverloadFinding(const Section& section, const GroupNames& names) {
  const auto pair_of = [&](const Overload& o) { return section.comparisons[o.comparison].pair; };
  const auto axes_of = [&](const Overload& o) {
    return section.study.groups[pair_of(o).over].axes;
  };
  // No scheduler reaches the ideal with too few tasks, so such a case leads only if all are such.
  const auto enough_tasks = [&](const Overload& o) {
    return !TooFewTasksPerWorker(section.study.groups[pair_of(o).of]);
  };
  const Overload& worst = *std::ranges::max_element(section.overloads, {}, [&](const Overload& o) {
    return std::pair(enough_tasks(o), o.measured / o.ideal);
  });
  std::vector<std::string> results;
  bool boots_known = true;
  bool single_runs = false;
  for (const Overload& overload : section.overloads) {
    if (axes_of(overload) != axes_of(worst)) continue;
    results.push_back(fmt::format("{} under {}", MeasuredText(section, overload),
                                  names.RowOf(pair_of(overload).of)));
    boots_known = boots_known && overload.boots_known;
    single_runs = single_runs || FewestRuns(section.study, pair_of(overload)) == 1;
  }
  const int cpus = *section.study.key.cpus;
  std::string text = fmt::format(
      "Going from {0} to {1} ranks on {2} multiplied the wall time by {3}{4}{5}; a fair scheduler "
      "would give {6}{7}.",
      cpus, cpus + 1, Counted(cpus, "CPU"), Listed(results),
      boots_known ? results.size() > 1 ? ", each within one boot" : ", within one boot" : "",
      single_runs ? " (single runs)" : "", Fixed(worst.ideal, 3),
      enough_tasks(worst) ? "" : ", but only with more tasks than these");
  if (axes_of(worst).bind == record::Bind::kCores) {
    text += fmt::format(" The {} ranks were bound to cores.", cpus);
  }
  if (results.size() < section.overloads.size()) {
    text += fmt::format(" That is the case furthest above the ideal{}{}.",
                        enough_tasks(worst) && !std::ranges::all_of(section.overloads, enough_tasks)
                            ? " of those with enough tasks"
                            : "",
                        names.AxesOf(pair_of(worst).of, "bind"));
  }
  return text;
}

/// For a text that gives no CPU count: its step of one rank at the largest n, if it has one.
std::string LastRankFinding(const Section& section, const GroupNames& names) {
  const Study& study = section.study;
  std::map<int, std::vector<std::string>> results_by_n;
  for (const Comparison& comparison : section.comparisons) {
    const GroupPair& pair = comparison.pair;
    const Estimate* wall = Find(comparison, Quantity::kWall);
    if (pair.across != Across::kN || !wall) continue;
    const int n = *study.groups[pair.over].n;
    if (*study.groups[pair.of].n - 1 != n) continue;
    results_by_n[n].push_back(fmt::format("{} under {}{}", Fixed(wall->ratio.value, 3),
                                          names.RowOf(pair.of), names.AxesOf(pair.of)));
  }
  if (results_by_n.empty()) return "";
  const auto& [n, results] = *results_by_n.rbegin();
  return fmt::format("Going from {} to {} ranks multiplied the wall time by {}. ", n, n + 1,
                     Listed(results));
}

std::string Evidence(const Study& study, const GroupPair& pair, const Estimate& estimate) {
  if (!estimate.verdict) {
    return FewestRuns(study, pair) == 1 ? "a single run, so no verdict" : "no verdict";
  }
  std::string text = VerdictPhrase(*estimate.verdict);
  if (CrossesBoots(study, pair)) {
    text += fmt::format(", from {} against {}", Counted(*CountBoots(study.groups[pair.of]), "boot"),
                        *CountBoots(study.groups[pair.over]));
  }
  return text;
}

std::string Statement(const Study& study, const GroupNames& names, const Comparison& comparison) {
  const GroupPair& pair = comparison.pair;
  const Estimate& estimate = *Find(comparison, RankedBy(study));
  std::string other = names.RowOf(pair.over);
  if (pair.across == Across::kN) other = fmt::format("at n = {}", *study.groups[pair.over].n);
  if (pair.across == Across::kLoad) other = "with no load";
  const std::string ratio = Fixed(estimate.ratio.value, 3);
  const std::string claim = study.key.metric_name ? fmt::format("scored {} times as much", ratio)
                                                  : fmt::format("took {} times as long", ratio);
  return fmt::format("{} {} as {} ({}).", names.Of(pair.of), claim, other,
                     Evidence(study, pair, estimate));
}

/// The largest difference of this kind that is clear, or else the largest.
std::optional<std::string> LargestDifference(const Section& section, const GroupNames& names,
                                             Across across) {
  const auto weight = [&](const Comparison& comparison) {
    const Estimate& estimate = *Find(comparison, RankedBy(section.study));
    return std::pair(
        estimate.verdict == stats::Verdict::kSlower || estimate.verdict == stats::Verdict::kFaster,
        std::abs(std::log(estimate.ratio.value)));
  };
  const Comparison* largest = nullptr;
  std::vector<std::optional<stats::Verdict>> verdicts;
  for (const Comparison& comparison : section.comparisons) {
    if (comparison.pair.across != across) continue;
    verdicts.push_back(Find(comparison, RankedBy(section.study))->verdict);
    if (!largest || weight(comparison) > weight(*largest)) largest = &comparison;
  }
  if (!largest) return std::nullopt;
  std::string text = Statement(section.study, names, *largest);
  if (verdicts.size() == 1) return text;
  const auto has = [&](stats::Verdict verdict) {
    return std::ranges::find(verdicts, verdict) != verdicts.end();
  };
  return fmt::format("{} That is the largest {}difference in {} comparisons{}.", text,
                     weight(*largest).first ? "clear " : "", verdicts.size(),
                     has(stats::Verdict::kSlower) && has(stats::Verdict::kFaster)
                         ? ", which do not all point the same way"
                         : "");
}

}  // namespace

std::string Finding(const Section& section, const GroupNames& names) {
  if (!section.overloads.empty()) return OverloadFinding(section, names);
  const bool lacks_cpus = IsReverb(section.study.key) && !section.study.key.cpus;
  for (const Across across : {Across::kRows, Across::kLoad, Across::kN}) {
    const auto text = LargestDifference(section, names, across);
    if (!text) continue;
    return lacks_cpus && across == Across::kRows ? LastRankFinding(section, names) + *text : *text;
  }
  return WorstLosses(section.study, names)
      .value_or(
          "Nothing to compare: that takes two named schedulers or settings, or one at two n.");
}

}  // namespace report
