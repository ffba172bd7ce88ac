// Tables with a line for each pair of groups.
#include <fmt/format.h>

#include <map>
#include <tuple>

#include "run/report/sections/columns.h"
#include "run/report/sections/sections.h"

namespace report {
namespace {

using Lines = std::vector<const Comparison*>;

Table PairTable(const Study& study, const GroupNames& names, std::string title,
                const Lines& lines) {
  std::vector<GroupPair> pairs;
  pairs.reserve(lines.size());
  for (const Comparison* line : lines) pairs.push_back(line->pair);
  return {.title = std::move(title), .keys = KeyColumns(study, names, pairs)};
}

/// `estimate_of` gives a pointer to a line's estimate, or null.
void AddCells(Table& table, std::string heading, const Lines& lines, const auto& estimate_of,
              std::string (*text_of)(const Estimate&), Align align = Align::kRight) {
  AddColumn(
      table.figures, std::move(heading), lines,
      [&](const Comparison* line) {
        const Estimate* estimate = estimate_of(*line);
        return estimate ? text_of(*estimate) : "-";
      },
      align);
}

std::string LookText(const Estimate& estimate) {
  return estimate.look ? std::to_string(*estimate.look) : "-";
}

std::string BootsText(const Estimate& estimate) {
  if (CrossesBoots(estimate)) return fmt::format("{}/{}", estimate.of_boots, estimate.over_boots);
  return estimate.of_boots > 1 ? std::to_string(estimate.of_boots) : "-";
}

void AddJudged(Table& table, std::string heading, const Lines& lines, const auto& estimate_of) {
  AddCells(table, std::move(heading), lines, estimate_of, RatioText);
  AddCells(table, "interval", lines, estimate_of, IntervalText);
  AddCells(
      table, "verdict", lines, estimate_of,
      [](const Estimate& e) { return e.verdict ? VerdictPhrase(*e.verdict) : "-"; }, Align::kLeft);
  AddCells(table, "look", lines, estimate_of, LookText);
}

auto Having(Figure figure) {
  return [=](const Comparison& line) { return Find(line, figure); };
}

void AddRatios(const Study& study, const GroupNames& names, const std::string& what,
               const Lines& lines, Document& document) {
  const Figure ranked = RankedBy(study);
  const bool has_difference = std::ranges::any_of(
      lines, [](const Comparison* line) { return line->Ranked().is_difference; });
  Table table = PairTable(
      study, names,
      fmt::format("Ratios: {}{}", what, has_difference ? " (a signed figure is a difference)" : ""),
      lines);
  AddJudged(table, ranked == Figure::kMetric ? "score" : "wall", lines, Having(ranked));
  AddCells(table, "boots", lines, Having(ranked), BootsText);
  AddCells(table, "CPU", lines, Having(Figure::kCpu), RatioText);
  if (!NegligibleSystemShare(study)) {
    AddCells(table, "user", lines, Having(Figure::kUser), RatioText);
    AddCells(table, "system", lines, Having(Figure::kSys), RatioText);
  }
  document.emplace_back(std::move(table));

  for (const Figure figure : JudgedFigures(study, lines.front()->pair)) {
    if (figure == ranked) continue;
    const record::Metric* metric = MetricOf(study, figure);
    Table more = PairTable(study, names,
                           metric ? fmt::format("The same for {} ({} is better)", metric->name,
                                                record::Name(metric->better))
                                  : "The same for the wake-up delay (99th percentile)",
                           lines);
    AddJudged(more, "ratio", lines, Having(figure));
    if (!more.figures.empty()) document.emplace_back(std::move(more));
  }
}

Table OverloadTable(const Study& study, const GroupNames& names, const Lines& lines) {
  const bool has_rest = std::ranges::any_of(
      lines, [](const Comparison* line) { return line->overload->rest.has_value(); });
  Table table = PairTable(study, names,
                          has_rest ? "Against the ideal: wall = ideal x work x rest"
                                   : "Against the ideal: each n over the CPUs' n",
                          lines);
  const auto part = [](std::optional<Estimate> Overload::*member) {
    return [=](const Comparison& line) {
      const std::optional<Estimate>& estimate = (*line.overload).*member;
      return estimate ? &*estimate : nullptr;
    };
  };
  const auto measured = [](const Comparison& line) { return &line.overload->measured; };
  AddCells(table, "wall", lines, measured, RatioText);
  if (!has_rest) {
    AddCells(table, "interval", lines, measured, IntervalText);
    AddCells(table, "CPU", lines, Having(Figure::kCpu), RatioText);
  }
  AddColumn(table.figures, "ideal", lines,
            [](const Comparison* line) { return Fixed(line->overload->ideal, 3); });
  AddCells(table, "work", lines, part(&Overload::work_growth), RatioText);
  AddCells(table, "rest", lines, part(&Overload::rest), RatioText);
  AddCells(table, "interval", lines, part(&Overload::rest), IntervalText);
  AddColumn(
      table.figures, "verdict", lines,
      [](const Comparison* line) {
        return std::string(line->overload->verdict ? VerdictWord(*line->overload->verdict) : "-");
      },
      Align::kLeft);
  AddCells(table, "look", lines, measured, LookText);
  return table;
}

std::string WhatIsDivided(const Study& study, const GroupNames& names, const GroupPair& pair) {
  if (ComparesRows(pair)) return "each scheduler over " + names.RowOf(pair.over);
  if (pair.across == Across::kOverload) return "each n over the CPUs' n";
  if (!pair.axis) return "each n over the n before it";
  if (pair.axis->name == "load" && study.groups[pair.over].example.load == 0)
    return "with load over without";
  // Steps are a part of the dispatch axis.
  const Run& of = study.groups[pair.of].example;
  const Run& over = study.groups[pair.over].example;
  if (of.steps != over.steps && of.dispatch == over.dispatch) return "each step over the first";
  return fmt::format("each {} over the first", pair.axis->heading);
}

}  // namespace

Document RatioTables(const Section& section, const GroupNames& names) {
  const Study& study = section.study;
  Lines overloads;
  std::map<std::size_t, Lines> of_overloads;
  // A stock scheduler can be the baseline of some rows and stand in for it under others.
  std::map<std::tuple<int, std::size_t, std::string>, Lines> ratios;
  for (const Comparison& comparison : section.comparisons) {
    const GroupPair& pair = comparison.pair;
    const std::size_t baseline = ComparesRows(pair) ? study.groups[pair.over].row : 0;
    const bool has_ideal = comparison.overload && comparison.overload->ideal;
    if (has_ideal) overloads.push_back(&comparison);
    const bool is_luck_free = !CrossesBoots(comparison.Ranked()) && comparison.Ranked().boots_known;
    if (comparison.of_overloads && !is_luck_free) of_overloads[baseline].push_back(&comparison);
    if (pair.across == Across::kOverloads || (has_ideal && RankedBy(study) == Figure::kWall))
      continue;
    ratios[{ComparesRows(pair) ? 0
            : pair.axis        ? 1
                               : 2,
            baseline, WhatIsDivided(study, names, pair)}]
        .push_back(&comparison);
  }
  Document document;
  if (!overloads.empty()) document.emplace_back(OverloadTable(study, names, overloads));
  for (const auto& [baseline, lines] : of_overloads) {
    const bool has_luck = std::ranges::any_of(
        lines, [](const Comparison* line) { return CrossesBoots(*line->of_overloads); });
    Table table = PairTable(study, names,
                            fmt::format("Each overload over {}'s{}", study.rows[baseline].name,
                                        has_luck ? "" : ", free of the luck of a boot"),
                            lines);
    AddJudged(table, "ratio", lines, [](const Comparison& line) { return &*line.of_overloads; });
    document.emplace_back(std::move(table));
  }
  for (const auto& [key, lines] : ratios)
    AddRatios(study, names, std::get<std::string>(key), lines, document);
  return document;
}

}  // namespace report
