#include <fmt/format.h>

#include <algorithm>

#include "run/report/sections/sections.h"

namespace report {
namespace {

using stats::Fairness;

bool HasIdeal(const Comparison& comparison) {
  return comparison.overload && comparison.overload->ideal;
}

std::string Setting(const Study& study, const GroupNames& names, const GroupPair& pair) {
  const Run& run = study.groups[pair.of].example;
  const std::string scenario = names.needs_title() ? "" : names.ScenarioOf(pair.of);
  const std::string axes = scenario.empty() ? names.AxesOf(pair.of, {"bind"})
                                            : names.AxesOf(pair.of, {"bind", "dispatch", "steps"});
  const bool was_bound = study.groups[pair.over].example.bind != run.bind;
  return fmt::format("{}{}ith {} ranks on {}{}{}", names.needs_title() ? names.work() + ": " : "",
                     !scenario.empty()     ? "In " + scenario + " w"
                     : names.needs_title() ? "w"
                                           : "W",
                     *run.n, Counted(*run.cpus, "CPU"), axes,
                     was_bound ? ", against fewer that were bound" : "");
}

std::string Clause(const Overload& overload, const std::string& row, bool is_first) {
  return fmt::format("{} took {}{}{}", row, ChangeText(OverIdeal(overload), "longer", "less time"),
                     is_first ? " than a fair scheduler would" : "",
                     overload.verdict == Fairness::kUnclear ? ", which is unclear" : "");
}

std::string Tally(const std::vector<const Comparison*>& others, const GroupNames& names) {
  Strings parts;
  const auto add = [&](std::optional<Fairness> verdict, std::string_view words) {
    const auto count = std::ranges::count(others, verdict,
                                          [](const Comparison* c) { return c->overload->verdict; });
    if (count == 0) return;
    const std::string who =
        others.size() == 1 ? names.RowOf(others[0]->pair.of) : std::to_string(count);
    parts.push_back(fmt::format("{} {}", who, words));
  };
  add(Fairness::kLoses, "lost");
  add(Fairness::kFair, "proved fair");
  add(Fairness::kUnclear, "stayed unclear");
  add(std::nullopt, "got no verdict");
  return others.size() == 1 ? parts[0]
                            : fmt::format("of {} other rows, {}", others.size(), Listed(parts));
}

}  // namespace

std::tuple<bool, int, double> Gravity(const Study& study, const Comparison& comparison) {
  const std::optional<Fairness> verdict = comparison.overload->verdict;
  // No scheduler reaches the ideal with too few tasks, so such a case leads only if all are such.
  return {!TooFewTasksPerWorker(study.groups[comparison.pair.of]),
          verdict == Fairness::kLoses  ? 2
          : verdict == Fairness::kFair ? 0
                                       : 1,
          OverIdeal(*comparison.overload).ratio.value};
}

const Comparison* WorstOverload(const Section& section) {
  const Comparison* worst = nullptr;
  for (const Comparison& comparison : section.comparisons) {
    if (!HasIdeal(comparison)) continue;
    if (!worst || Gravity(section.study, comparison) > Gravity(section.study, *worst))
      worst = &comparison;
  }
  return worst;
}

std::string OverloadSentence(const Section& section, const GroupNames& names,
                             const Comparison& worst) {
  const Study& study = section.study;
  const record::Key axes = record::AxesOf(study.groups[worst.pair.of].example);
  std::vector<const Comparison*> rows;
  for (const Comparison& comparison : section.comparisons) {
    if (HasIdeal(comparison) && &comparison != &worst &&
        record::AxesOf(study.groups[comparison.pair.of].example) == axes) {
      rows.push_back(&comparison);
    }
  }
  std::ranges::sort(rows, std::greater(), [&](const Comparison* c) { return Gravity(study, *c); });
  rows.insert(rows.begin(), &worst);

  const auto clauses = [&](std::size_t count) {
    Strings parts;
    Strings fair;
    for (const Comparison* row : std::span(rows).first(count)) {
      const std::string& name = names.RowOf(row->pair.of);
      const Group& fitting = study.groups[row->pair.over];
      const auto before = Quotient(fitting, Figure::kWall, Figure::kIdeal);
      if (row->overload->verdict != Fairness::kFair) {
        parts.push_back(Clause(*row->overload, name, row == &worst));
      } else if (before > 1 + stats::kFairWithin) {
        parts.push_back(fmt::format("{} was fair, but took {} times the ideal even at n = {}", name,
                                    Fixed(before, 2), *fitting.example.n));
      } else {
        fair.push_back(name);
      }
    }
    if (!fair.empty()) {
      parts.push_back(fmt::format(
          "{} {} fair{}", Listed(fair), fair.size() == 1 ? "was" : "were",
          parts.empty() ? ", to within " + Percent(stats::kFairWithin, 0) + " of the ideal" : ""));
    }
    if (count < rows.size())
      parts.push_back(
          Tally({rows.begin() + static_cast<std::ptrdiff_t>(count), rows.end()}, names));
    return Setting(study, names, worst.pair) + ", " + Join(parts, "; ");
  };
  // Leaves two lines for the cause.
  std::string sentence = clauses(rows.size());
  if (sentence.size() > (kMostFindingLines - 2) * (kMailWidth - 6)) sentence = clauses(1);
  if (!worst.overload->verdict) {
    const bool is_single = study.groups[worst.pair.of].samples.size() == 1;
    sentence += is_single ? " (single runs, so no verdict)" : " (no verdict)";
  }
  if (TooFewTasksPerWorker(study.groups[worst.pair.of])) {
    sentence += ", but no scheduler reaches the ideal with so few tasks";
  }
  return sentence + '.';
}

}  // namespace report
