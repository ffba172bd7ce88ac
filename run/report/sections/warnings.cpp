#include <fmt/format.h>

#include <algorithm>

#include "run/report/sections/sections.h"

namespace report {
namespace {

using Sentences = std::vector<std::string>;

bool AnyOf(const auto& items, const auto& holds) { return std::ranges::any_of(items, holds); }

void WarnOfWeakEvidence(const Section& section, Sentences& warnings) {
  const Study& study = section.study;
  const auto any = [&](const auto& holds) {
    return AnyOf(section.comparisons,
                 [&](const Comparison& c) { return holds(c.pair, *Find(c, RankedBy(study))); });
  };
  const auto has_bounds = [&](stats::Bounds bounds) {
    return any([&](const GroupPair&, const Estimate& e) { return e.ratio.bounds == bounds; });
  };
  if (has_bounds(stats::Bounds::kTooFewRuns)) {
    const bool single = AnyOf(study.groups, [](const Group& g) { return g.samples.size() == 1; });
    warnings.push_back(fmt::format(
        "{} A verdict takes 3 runs a side, or 5 with --until-clear.",
        single ? "A ratio from a single run may be noise." : "Some ratios rest on few runs."));
  }
  if (has_bounds(stats::Bounds::kNoSpread)) {
    warnings.emplace_back(
        "Some runs show no spread on either side: the clock is too coarse, or the data is "
        "duplicated.");
  }
  if (any([&](const GroupPair& p, const Estimate& e) {
        return e.verdict && CrossesBoots(study, p);
      })) {
    warnings.emplace_back(
        "Some verdicts compare different boots, and an interval cannot see a lucky boot. Boot in "
        "the order A B B A, and trust the ratios across n first.");
  }
  if (any([&](const GroupPair& p, const Estimate& e) {
        return e.verdict && p.across == Across::kRows &&
               !(CountBoots(study.groups[p.of]) && CountBoots(study.groups[p.over]));
      })) {
    warnings.emplace_back(
        "The runs do not say how many boots they come from. With one boot a side, a verdict may be "
        "that boot's luck.");
  }
  if (any([](const GroupPair& p, const Estimate&) {
        return p.across == Across::kRows && !p.gets_verdict;
      })) {
    warnings.emplace_back(
        "Rows that differ in compiler, flags, MPI version or reverbmp's commit get a ratio but no "
        "verdict.");
  }
  if (any([](const GroupPair& p, const Estimate&) {
        return p.across == Across::kN && !p.gets_verdict;
      })) {
    warnings.push_back(
        fmt::format("Ratios across n get no verdict{}, since the text names no machine. If all ran "
                    "on one, give --cpus.",
                    IsReverb(study.key) ? " and no ideal" : ""));
  }
}

void WarnOfGroups(const Study& study, const GroupNames& names, Sentences& warnings) {
  constexpr double kMostForOthers = 0.05;
  Sentences outliers;
  Sentences disturbed;
  std::vector<std::pair<std::int64_t, std::size_t>> few_tasks;
  for (std::size_t index = 0; index < study.groups.size(); ++index) {
    const Group& group = study.groups[index];
    for (const double value : stats::Outliers(Values(group.samples, RankedBy(study)))) {
      outliers.push_back(fmt::format("{:.6g} under {}", value, names.Of(index)));
    }
    const std::vector<double> others = Values(group.samples, Quantity::kOtherShare);
    if (const auto most = std::ranges::max_element(others);
        most != others.end() && *most > kMostForOthers) {
      disturbed.push_back(fmt::format("up to {} under {}", Percent(*most, 0), names.Of(index)));
    }
    if (const auto each = TooFewTasksPerWorker(group)) few_tasks.emplace_back(*each, index);
  }
  if (!outliers.empty()) {
    warnings.push_back(fmt::format("Outliers, kept in the figures: {}.", Listed(outliers)));
  }
  if (!disturbed.empty()) {
    warnings.push_back(fmt::format("Other processes took more than {} of the CPUs: {}.",
                                   Percent(kMostForOthers, 0), Listed(disturbed)));
  }
  if (!few_tasks.empty()) {
    const auto [fewest, index] = *std::ranges::min_element(few_tasks);
    warnings.push_back(fmt::format(
        "With too few tasks, the last ones set the time under any scheduler. Workers had under {} "
        "each in {}, and as few as {} under {}.",
        record::kEnoughTasksPerWorker, Counted(few_tasks.size(), "row"), fewest, names.Of(index)));
  }
}

void WarnOfShortRuns(const Study& study, Sentences& warnings) {
  if (!IsReverb(study.key) || !study.key.cpus) return;
  const int cpus = *study.key.cpus;
  const double advised = cpus <= 4 ? 3 : 30;
  // A sweep sizes its work from a short trial, which can be this far out.
  constexpr double kSizingSlack = 0.7;
  double length = 0;
  for (const Group& group : study.groups) {
    const auto useful = MeanOf(group.samples, Quantity::kUseful);
    length = std::max(length, useful ? *useful / std::max(1, cpus - 1)
                                     : MeanOf(group.samples, Quantity::kWall).value_or(0));
  }
  if (length >= kSizingSlack * advised) return;
  warnings.push_back(fmt::format(
      "The runs are short: about {:.2g} s at n = {}. A load balancer acts about once a second, so "
      "use --seconds {} or more.",
      length, cpus, advised));
}

void WarnOfSetUp(const Study& study, Sentences& warnings) {
  const auto warn_of_rows = [&](std::string_view fault, const auto& has_fault) {
    Sentences rows;
    for (const Row& row : study.rows) {
      if (has_fault(row)) rows.push_back(row.name);
    }
    if (rows.empty()) return;
    warnings.push_back(fmt::format(
        "{}{}.", fault, rows.size() == study.rows.size() ? "" : " (" + Listed(rows) + ")"));
  };
  warn_of_rows("The kernel has debug options on, which slow it",
               [](const Row& row) { return row.host && !row.host->debug_options.empty(); });
  warn_of_rows("reverbmp was built without optimisation", [&](const Row& row) {
    return IsReverb(study.key) && row.build && !row.build->optimised;
  });
  if (AnyOf(study.groups, [](const Group& g) { return g.axes.mpi_yields.value_or(false); })) {
    warnings.emplace_back(
        "MPI yielded the CPU while it polled, so the boss did not compete. Give slots in a "
        "hostfile "
        "in place of --oversubscribe.");
  }
  if (AnyOf(study.rows, [](const Row& row) { return !IsNamed(row.setting); })) {
    warnings.emplace_back(
        "Runs that name no scheduler are compared with nothing. Name it with --scheduler.");
  }
  if (study.unlike_cpu_times > 0) {
    warnings.push_back(fmt::format(
        "The CPU column leaves out {} whose figure is a total over processes, unlike the others'.",
        Counted(study.unlike_cpu_times, "run")));
  }
}

}  // namespace

std::vector<std::string> Warnings(const Section& section, const GroupNames& names) {
  Sentences warnings;
  WarnOfWeakEvidence(section, warnings);
  WarnOfGroups(section.study, names, warnings);
  WarnOfShortRuns(section.study, warnings);
  WarnOfSetUp(section.study, warnings);
  return warnings;
}

}  // namespace report
