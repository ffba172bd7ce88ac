#include "run/analysis/overview.h"

#include <algorithm>
#include <set>

namespace analysis {
namespace {

Estimate AsCost(const Study& study, Estimate estimate) {
  if (!HigherIsBetter(study, estimate.figure)) return estimate;
  const auto turned = [&](double value) { return estimate.is_difference ? -value : 1 / value; };
  stats::Ratio& ratio = estimate.ratio;
  ratio.value = turned(ratio.value);
  if (ratio.interval) ratio.interval = {turned(ratio.interval->high), turned(ratio.interval->low)};
  return estimate;
}

}  // namespace

std::string BaselineNameOf(const OverviewLine& line) {
  return line.study->rows[line.study->groups[line.baseline].row].name;
}

std::string BaselineOf(const Overview& overview) {
  std::set<std::string> names;
  for (const OverviewLine& line : overview.lines) names.insert(BaselineNameOf(line));
  return names.size() == 1 ? *names.begin() : "the baseline";
}

std::optional<Overview> OverviewOf(const Analysis& analysis) {
  Overview overview;
  std::set<const Study*> studies;
  for (const Section& section : analysis.sections) {
    const Study& study = section.study;
    std::map<std::size_t, OverviewLine> lines;
    for (const Comparison& comparison : section.comparisons) {
      if (comparison.pair.across != Across::kRows) continue;
      const std::string& name = study.rows[study.groups[comparison.pair.of].row].name;
      const std::size_t column =
          std::ranges::find(overview.columns, name) - overview.columns.begin();
      if (column == overview.columns.size()) overview.columns.push_back(name);
      const std::size_t over = comparison.pair.over;
      lines.try_emplace(over, OverviewLine{&study, over})
          .first->second.costs.emplace(column, AsCost(study, comparison.Ranked()));
      studies.insert(&study);
    }
    for (auto& [over, line] : lines) overview.lines.push_back(std::move(line));
  }
  const bool are_scenarios =
      studies.size() == 2 && std::ranges::all_of(studies, [](const Study* study) {
        return study->example.kind == record::Kind::kReverbmp;
      });
  return studies.size() < 2 || are_scenarios ? std::nullopt : std::optional(overview);
}

}  // namespace analysis
