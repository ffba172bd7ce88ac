// The parts of a report, each written in the file of its name.
#pragma once

#include <optional>
#include <string>
#include <tuple>

#include "run/report/group_names.h"

namespace report {

inline constexpr std::size_t kMostFindingLines = 5;
inline constexpr std::string_view kDearerTasks = "tasks were dearer";

/// Names the metric that ranks the rows, where there are several.
inline std::string ByMetric(const Study& study) {
  return study.metrics.size() > 1 ? ", by " + study.metrics.front().name : "";
}

/// The section's result, in at most kMostFindingLines.
std::string Finding(const Section& section, const GroupNames& names);

/// The overload that is furthest from fair; null if the section has none with an ideal.
const Comparison* WorstOverload(const Section& section);

/// Of two overloads, the greater leads: a loss before a doubt, and a doubt before fairness.
std::tuple<bool, int, double> Gravity(const Study& study, const Comparison& comparison);

/// What that overload and the other rows' like it come to.
std::string OverloadSentence(const Section& section, const GroupNames& names,
                             const Comparison& worst);

/// The group that lost the most, of those with a planted load or of those without.
std::optional<std::size_t> WorstLoser(const Study& study, bool with_load);

/// Whether a sentence of record::LossSentence has a loss to tell of.
inline bool NamesALoss(std::string_view sentence) { return IsDigit(sentence.front()); }

/// Names those groups, and says where their time went unless `said` does. Empty without a budget.
std::string WorstLosses(const Study& study, const GroupNames& names, std::string_view said = "");

Table TimesTable(const Study& study, const GroupNames& names);

/// Against the ideal, between rows, and along the axes.
Document RatioTables(const Section& section, const GroupNames& names);

/// Where the time went, the use of the machine, and waits.
Document UsageTables(const Study& study, const GroupNames& names, std::string_view finding);

/// The ranks or processes of each group's typical run.
Document TypicalRuns(const Study& study, const GroupNames& names);

/// Reasons to doubt the section's figures.
Strings Warnings(const Section& section, const GroupNames& names);

/// The machine, the software and the work, and how the rows differ in them.
Document Setup(const Analysis& analysis, const Study& study, const GroupNames& names);

/// The findings, gravest first, or the overview of several workloads.
Document Opening(const Analysis& analysis);

Document Compose(const Analysis& analysis, bool with_ranks = false);

}  // namespace report
