#include <fmt/format.h>

#include <algorithm>

#include "run/report/sections/sections.h"

namespace report {
namespace {

/// Leaves out a column that would say nothing.
void AddColumn(std::vector<Column>& columns, std::string heading, const auto& items,
               const auto& cell_of, Align align = Align::kRight) {
  Column column{.heading = std::move(heading), .align = align};
  for (const auto& item : items) column.cells.push_back(cell_of(item));
  if (std::ranges::count(column.cells, "-") < std::ssize(column.cells)) {
    columns.push_back(std::move(column));
  }
}

/// "17/16" where the two sides differ.
std::string Sides(const std::string& of, const std::string& over) {
  return of == over ? of : of + '/' + over;
}

std::string NText(const Group& group) { return group.n ? std::to_string(*group.n) : "-"; }

std::vector<Column> KeyColumns(const Study& study, const GroupNames& names,
                               const std::vector<GroupPair>& pairs) {
  std::vector<Column> keys;
  AddColumn(
      keys, "scheduler", pairs, [&](const GroupPair& p) { return names.RowOf(p.of); },
      Align::kLeft);
  for (const Axis& axis : names.axes()) {
    if (!axis.varies) continue;
    AddColumn(
        keys, axis.name, pairs,
        [&](const GroupPair& p) { return Sides(axis.values[p.of], axis.values[p.over]); },
        axis.name == "task" ? Align::kRight : Align::kLeft);
  }
  AddColumn(keys, "n", pairs, [&](const GroupPair& p) {
    return Sides(NText(study.groups[p.of]), NText(study.groups[p.over]));
  });
  return keys;
}

Table GroupTable(const Study& study, const GroupNames& names, std::string title) {
  std::vector<GroupPair> each(study.groups.size());
  for (std::size_t i = 0; i < each.size(); ++i) each[i] = {.of = i, .over = i};
  return {.title = std::move(title), .keys = KeyColumns(study, names, each)};
}

/// Enough for four or five digits of the smallest mean.
int DecimalsFor(const Study& study, Quantity quantity) {
  double smallest = 1e4;
  for (const Group& group : study.groups) {
    const auto mean = MeanOf(group.samples, quantity);
    if (mean > 0) smallest = std::min(smallest, *mean);
  }
  return smallest >= 1e4 ? 1 : smallest >= 100 ? 2 : smallest >= 0.1 ? 3 : 6;
}

void AddMean(Table& table, const Study& study, const std::string& heading, Quantity quantity,
             int decimals) {
  AddColumn(table.figures, heading, study.groups,
            [&](const Group& g) { return Fixed(MeanOf(g.samples, quantity), decimals); });
}

void AddShare(Table& table, const Study& study, const std::string& heading, Quantity quantity) {
  AddColumn(table.figures, heading, study.groups,
            [&](const Group& g) { return Percent(MeanOf(g.samples, quantity), 0); });
}

void AddSd(Table& table, const Study& study, Quantity quantity, int decimals) {
  AddColumn(table.figures, "sd", study.groups, [&](const Group& group) {
    const auto summary = SummaryOf(group, quantity);
    return Fixed(summary ? summary->sd : std::nullopt, decimals);
  });
}

Table TimesTable(const Study& study, const GroupNames& names) {
  const Quantity ranked = RankedBy(study);
  const int decimals = DecimalsFor(study, Quantity::kWall);
  const bool boss_cpu = IsReverb(study.key) && !study.cpu_is_total && Has(study, Quantity::kCpu);
  std::string title = boss_cpu ? "Mean seconds (CPU is the boss's own)" : "Mean seconds";
  if (ranked == Quantity::kMetric) {
    title = fmt::format("Mean score ({}; {} is better){}", *study.key.metric_name,
                        study.key.better == record::Better::kHigher ? "higher" : "lower",
                        Has(study, Quantity::kWall) ? " and seconds" : "");
  }
  Table table = GroupTable(study, names, title);
  AddColumn(table.figures, "runs", study.groups,
            [](const Group& g) { return std::to_string(g.samples.size()); });
  AddMean(table, study, ranked == Quantity::kMetric ? "score" : "wall", ranked,
          DecimalsFor(study, ranked));
  AddSd(table, study, ranked, DecimalsFor(study, ranked));
  AddColumn(table.figures, "CV", study.groups, [&](const Group& group) {
    const auto summary = SummaryOf(group, ranked);
    return Percent(summary ? stats::CoefficientOfVariation(*summary) : std::nullopt);
  });
  if (ranked == Quantity::kMetric) AddMean(table, study, "wall", Quantity::kWall, decimals);
  AddMean(table, study, "CPU", Quantity::kCpu, decimals);
  if (ranked == Quantity::kMetric) return table;
  AddSd(table, study, Quantity::kCpu, decimals);
  AddColumn(table.figures, "wall/CPU", study.groups,
            [](const Group& g) { return Fixed(Quotient(g, Quantity::kWall, Quantity::kCpu), 3); });
  return table;
}

/// reverbmp's is next to nothing as a rule, and then one figure says all.
std::optional<double> NegligibleSystemShare(const Study& study) {
  constexpr double kNegligible = 0.02;
  if (!Has(study, Quantity::kUseful) || !Has(study, Quantity::kSys)) return std::nullopt;
  double most = 0;
  for (const Group& group : study.groups) {
    most = std::max(most, Quotient(group, Quantity::kSys, Quantity::kUser).value_or(0));
  }
  return most < kNegligible ? std::optional(most) : std::nullopt;
}

Table UsageTable(const Study& study, const GroupNames& names) {
  Table table = GroupTable(study, names, "Use of the machine (mean seconds of all processes)");
  const int decimals = DecimalsFor(study, Quantity::kWall);
  if (!NegligibleSystemShare(study)) {
    AddMean(table, study, "user", Quantity::kUser, decimals);
    AddMean(table, study, "system", Quantity::kSys, decimals);
  }
  AddMean(table, study, "server", Quantity::kServerCpu, decimals);
  AddShare(table, study, "idle", Quantity::kIdleShare);
  AddShare(table, study, "load got", Quantity::kLoadShare);
  AddColumn(table.figures, "largest MiB", study.groups, [](const Group& group) {
    const auto bytes = MeanOf(group.samples, Quantity::kPeakBytes);
    return bytes ? Fixed(*bytes / (1 << 20), 0) : "-";
  });
  return table;
}

Table RatioTable(const Study& study, const GroupNames& names, std::string title,
                 const std::vector<Comparison>& rows) {
  std::vector<GroupPair> pairs;
  pairs.reserve(rows.size());
  for (const Comparison& row : rows) pairs.push_back(row.pair);
  Table table{.title = std::move(title), .keys = KeyColumns(study, names, pairs)};
  const Quantity ranked = RankedBy(study);
  const auto add_ratio = [&](const char* heading, Quantity quantity) {
    AddColumn(table.figures, heading, rows, [&](const Comparison& row) {
      const Estimate* estimate = Find(row, quantity);
      return estimate ? Fixed(estimate->ratio.value, 3) : "-";
    });
  };
  add_ratio(ranked == Quantity::kMetric ? "score" : "wall", ranked);
  AddColumn(table.figures, "interval", rows,
            [&](const Comparison& row) { return IntervalText(Find(row, ranked)->ratio); });
  AddColumn(
      table.figures, "verdict", rows,
      [&](const Comparison& row) {
        const auto verdict = Find(row, ranked)->verdict;
        return verdict ? VerdictPhrase(*verdict) : "-";
      },
      Align::kLeft);
  AddColumn(table.figures, "look", rows, [&](const Comparison& row) {
    const auto look = Find(row, ranked)->look;
    return look ? std::to_string(*look) : "-";
  });
  AddColumn(table.figures, "boots", pairs, [&](const GroupPair& pair) {
    if (!CrossesBoots(study, pair)) return std::string("-");
    return fmt::format("{}/{}", *CountBoots(study.groups[pair.of]),
                       *CountBoots(study.groups[pair.over]));
  });
  add_ratio("CPU", Quantity::kCpu);
  if (!NegligibleSystemShare(study)) {
    add_ratio("user", Quantity::kUser);
    add_ratio("system", Quantity::kSys);
  }
  return table;
}

void AddRatioTables(const Section& section, const GroupNames& names, Document& document) {
  const Study& study = section.study;
  std::map<std::pair<Across, std::size_t>, std::vector<Comparison>> tables;
  for (const Comparison& comparison : section.comparisons) {
    const GroupPair& pair = comparison.pair;
    const std::size_t baseline = pair.across == Across::kRows ? study.groups[pair.over].row : 0;
    tables[{pair.across, baseline}].push_back(comparison);
  }
  for (const auto& [key, rows] : tables) {
    std::string title = "Ratios: each n over the n before it";
    if (key.first == Across::kRows)
      title = "Ratios: each scheduler over " + study.rows[key.second].name;
    if (key.first == Across::kLoad) title = "Ratios: with load over without";
    document.emplace_back(RatioTable(study, names, title, rows));
  }
}

Table OverloadTable(const Section& section, const GroupNames& names) {
  std::vector<GroupPair> pairs;
  pairs.reserve(section.overloads.size());
  for (const Overload& o : section.overloads)
    pairs.push_back(section.comparisons[o.comparison].pair);
  Table table{.title = "One rank more than CPUs", .keys = KeyColumns(section.study, names, pairs)};
  if (section.overloads.front().rest) table.title += ": measured = ideal x task CPU x rest";
  const auto add = [&](const char* heading, auto member) {
    AddColumn(table.figures, heading, section.overloads,
              [&](const Overload& overload) { return Fixed(overload.*member, 3); });
  };
  add("measured", &Overload::measured);
  add("ideal", &Overload::ideal);
  add("task CPU", &Overload::work_growth);
  add("rest", &Overload::rest);
  AddColumn(table.figures, "by boot", section.overloads, [](const Overload& overload) {
    if (overload.by_boot.size() == 1) return std::string("-");
    const auto [low, high] = std::minmax_element(overload.by_boot.begin(), overload.by_boot.end());
    return fmt::format("{}-{} in {}", Fixed(*low, 3), Fixed(*high, 3), overload.by_boot.size());
  });
  return table;
}

Table BudgetTable(const Study& study, const GroupNames& names) {
  Table table = GroupTable(study, names, "Where the time went (% of CPUs x wall)");
  const auto add = [&](const char* heading, auto member) {
    AddColumn(table.figures, heading, study.groups, [&](const Group& group) {
      const auto budget = MeanBudget(group);
      const auto wall = MeanOf(group.samples, Quantity::kWall);
      if (!budget || !wall || !study.key.cpus) return std::string("-");
      const std::optional<record::Seconds> part = (*budget).*member;
      return part ? Fixed(100 * part->count() / (*wall * *study.key.cpus), 1) : "-";
    });
  };
  add("tasks", &record::Budget::useful);
  add("boss", &record::Budget::boss);
  add("wait", &record::Budget::waiting);
  add("tail", &record::Budget::tail);
  add("idle", &record::Budget::idle);
  add("other", &record::Budget::other);
  AddColumn(table.figures, "wall/\nideal", study.groups, [](const Group& g) {
    return Fixed(Quotient(g, Quantity::kWall, Quantity::kIdeal), 3);
  });
  AddShare(table, study, "skew", Quantity::kSkew);
  return table;
}

}  // namespace

Document Tables(const Section& section, const GroupNames& names) {
  const Study& study = section.study;
  Document document = {TimesTable(study, names)};
  if (Table usage = UsageTable(study, names); !usage.figures.empty()) {
    document.emplace_back(std::move(usage));
  }
  AddRatioTables(section, names, document);
  if (!section.overloads.empty()) document.emplace_back(OverloadTable(section, names));
  if (auto loss = WorstLosses(study, names)) {
    document.emplace_back(BudgetTable(study, names));
    if (const auto share = NegligibleSystemShare(study)) {
      *loss += fmt::format(" System time was at most {} of user time.", Percent(share));
    }
    document.emplace_back(Paragraph{*loss});
  }
  return document;
}

}  // namespace report
