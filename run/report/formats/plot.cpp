#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

#include "run/report/formats/exports.h"
#include "run/report/formats/gnuplot.h"
#include "run/report/wording.h"

namespace report {
namespace {

// Okabe and Ito's colours, which readers with any colour blindness can tell apart.
constexpr std::array<std::string_view, 7> kColours = {"#0072B2", "#56B4E9", "#D55E00", "#E69F00",
                                                      "#CCCCCC", "#CC79A7", "#009E73"};
constexpr std::array<std::size_t, 6> kLineColours = {0, 2, 6, 5, 3, 1};
constexpr std::string_view kPanelStyle =
    "set border 3\nset tics nomirror out\nset key outside right top Left reverse\n";

struct Panel {
  std::string script;
  int pixels = 0;  ///< Its height.
};

/// The clauses of one plot command, and the rows of data that follow it.
struct Layers {
  std::vector<std::string> clauses;
  std::string data;

  void Add(const std::string& style, const std::string& rows) {
    clauses.push_back("'-' " + style);
    data += rows + "e\n";
  }
  std::string Command() const { return fmt::format("plot {}\n{}", fmt::join(clauses, ", "), data); }
};

/// For the work of the first row at n = CPUs, if it ran there: with fewer ranks, SMT makes the same
/// tasks cheaper, which no scheduler could match. Unmeasured work is inferred from the time.
std::string FairShareRows(const Study& study, const std::vector<std::size_t>& groups, int last_n) {
  constexpr int kMostPoints = 1024;
  const auto full = std::ranges::find_if(
      groups, [&](std::size_t index) { return study.groups[index].n == study.key.cpus; });
  const Group& anchor = study.groups[full == groups.end() ? groups.front() : *full];
  auto contention = ContentionIn(study, anchor);
  const auto wall = MeanOf(anchor.samples, Quantity::kWall);
  if (!contention || !wall || anchor.axes.load > 0 || study.key.metric_name) return "";
  const record::Seconds work(
      MeanOf(anchor.samples, Quantity::kUseful)
          .value_or(*wall / record::IdealWall(record::Seconds(1), *contention).count()));
  std::string rows;
  for (int step = 0; step <= std::min(last_n - *anchor.n, kMostPoints); ++step) {
    contention->ranks = *anchor.n + step;
    rows += fmt::format("{} {}\n", contention->ranks, record::IdealWall(work, *contention).count());
  }
  return rows;
}

/// `groups` differ only in row, n and binding.
Panel TimePanel(const Study& study, const GroupNames& names,
                const std::vector<std::size_t>& groups) {
  std::set<int> ns;
  bool has_intervals = false;
  std::map<std::pair<std::size_t, bool>, std::string> series;
  for (const std::size_t index : groups) {
    const Group& group = study.groups[index];
    const auto summary = SummaryOf(group, RankedBy(study));
    if (!summary) continue;
    const auto interval = stats::IntervalOfMean(*summary, stats::kAlpha)
                              .value_or(stats::Interval{summary->mean, summary->mean});
    has_intervals = has_intervals || summary->count >= stats::kFewestRunsForInterval;
    ns.insert(group.n.value_or(0));
    series[{group.row, group.axes.bind == record::Bind::kCores}] += fmt::format(
        "{} {} {} {}\n", group.n.value_or(0), summary->mean, interval.low, interval.high);
  }
  if (ns.empty()) return {};
  Layers layers;
  for (const auto& [key, rows] : series) {
    const auto [row, bound] = key;
    // Side by side, so that one row's interval does not hide another's.
    const double shift =
        std::min(0.01, 0.1 / static_cast<double>(study.rows.size())) *
        std::max(1, *ns.rbegin() - *ns.begin()) *
        (static_cast<double>(row) - static_cast<double>(study.rows.size() - 1) / 2);
    layers.Add(fmt::format("using ($1+{}):2:3:4 with yerrorlines lw 2 pt {} lc rgb '{}' title {}",
                           shift, 5 + 2 * (row % 5) - (bound ? 1 : 0),
                           kColours[kLineColours[row % kLineColours.size()]],
                           GnuplotString(study.rows[row].name + (bound ? ", bound" : ""))),
               rows);
  }
  if (const std::string rows = FairShareRows(study, groups, *ns.rbegin()); !rows.empty()) {
    layers.Add("with lines dt 2 lw 2 lc rgb '#555555' title 'fair share'", rows);
  }
  std::vector<std::string> tics;
  tics.reserve(ns.size());
  for (const int n : ns) tics.push_back(n == 0 ? "'no n' 0" : std::to_string(n));
  const double margin = 0.1 * std::max(1, *ns.rbegin() - *ns.begin());
  std::string script = fmt::format(
      "{}set title {}\nset xlabel 'n'\nset ylabel {}\nset xtics ({})\nset xrange [{}:{}]\n"
      "set yrange [0:*]\nset offsets 0, 0, graph 0.1, 0\nset grid ytics lc rgb '#DDDDDD'\n",
      kPanelStyle, GnuplotString(names.title() + names.AxesOf(groups.front(), "bind")),
      GnuplotString(study.key.metric_name.value_or("wall seconds") +
                    (has_intervals ? " (mean, 95% interval)" : "")),
      fmt::join(tics, ", "), *ns.begin() - margin, *ns.rbegin() + margin);
  if (const auto cpus = study.key.cpus; cpus >= *ns.begin() && cpus <= *ns.rbegin()) {
    script += fmt::format(
        "set arrow from {0}, graph 0 to {0}, graph 1 nohead dt 3\n"
        "set label '{1}' at {0}, graph 0.05 offset 0.5, 0\n",
        *cpus, Counted(*cpus, "CPU"));
  }
  return {script + layers.Command(), 380};
}

Panel BudgetPanel(const Study& study, const GroupNames& names,
                  const std::vector<std::size_t>& groups) {
  constexpr std::array<std::string_view, 6> kParts = {"tasks", "boss", "waiting",
                                                      "tail",  "idle", "other"};
  std::array<std::string, kParts.size()> boxes;
  std::vector<std::string> tics;
  for (const std::size_t index : groups) {
    const Group& group = study.groups[index];
    const auto budget = MeanBudget(group);
    if (!budget || !group.n) continue;
    const record::Seconds none(0);
    const std::array parts = {budget->useful,
                              budget->boss,
                              budget->waiting,
                              budget->tail,
                              budget->idle.value_or(none),
                              budget->other.value_or(none)};
    double start = 0;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const double end = start + std::max(0.0, parts[part].count());
      boxes[part] += fmt::format("{} {} {}\n", tics.size(), start, end);
      start = end;
    }
    tics.push_back(fmt::format(
        "{} {}",
        GnuplotString(fmt::format("{}, n = {}{}", names.RowOf(index), *group.n,
                                  group.axes.bind == record::Bind::kCores ? ", bound" : "")),
        tics.size()));
  }
  if (tics.empty()) return {};
  Layers layers;
  for (std::size_t part = 0; part < kParts.size(); ++part) {
    layers.Add(
        fmt::format("using 2:1:2:3:($1-0.35):($1+0.35) with boxxyerror lc rgb '{}' title '{}'",
                    kColours[part], kParts[part]),
        boxes[part]);
  }
  const int bars = static_cast<int>(tics.size());
  return {fmt::format("{}set title 'Where the time went'\nset xlabel 'CPU seconds'\n"
                      "set style fill solid noborder\nset ytics ({}) scale 0\nset xrange [0:*]\n"
                      "set yrange [{}:-0.6]\n{}",
                      kPanelStyle, fmt::join(tics, ", "), bars - 0.4, layers.Command()),
          130 + 26 * std::max(bars, 5)};
}

std::vector<Panel> PanelsOf(const Analysis& analysis) {
  std::vector<Panel> panels;
  for (const Section& section : analysis.sections) {
    const Study& study = section.study;
    const GroupNames names(analysis, study);
    std::map<Axes, std::vector<std::size_t>> cases;
    for (std::size_t index = 0; index < study.groups.size(); ++index) {
      Axes axes = study.groups[index].axes;
      axes.bind.reset();
      cases[axes].push_back(index);
    }
    for (const auto& [axes, groups] : cases) {
      panels.push_back(TimePanel(study, names, groups));
      panels.push_back(BudgetPanel(study, names, groups));
    }
  }
  std::erase_if(panels, [](const Panel& panel) { return panel.pixels == 0; });
  return panels;
}

}  // namespace

void WritePlot(const Analysis& analysis, const std::filesystem::path& file) {
  const std::vector<Panel> panels = PanelsOf(analysis);
  double height = 0;
  for (const Panel& panel : panels) height += panel.pixels;
  std::string script = fmt::format(
      "set terminal {} size 860,{} font 'sans,{}' noenhanced background 'white'\nset multiplot\n",
      file.extension() == ".png" ? "pngcairo" : "svg", height,
      file.extension() == ".png" ? 11 : 13);
  double below = height;
  for (const Panel& panel : panels) {
    below -= panel.pixels;
    script += fmt::format("reset\nset origin 0,{}\nset size 1,{}\n{}", below / height,
                          panel.pixels / height, panel.script);
  }
  const std::string picture = RunGnuplot(script + "unset multiplot\n");
  std::ofstream out(file, std::ios::binary);
  if (!(out << picture).flush()) throw std::runtime_error(file.string() + ": cannot be written");
}

}  // namespace report
