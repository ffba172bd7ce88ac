#include "run/report/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "run/record/names.h"

namespace report {
namespace {

template <class Enum>
std::string WordOrDash(std::optional<Enum> value) {
  return value ? std::string(record::Name(*value)) : "-";
}

/// One length for each task size, from its quickest group, which contention slowed the least.
std::map<std::int64_t, std::string> TaskNames(const Study& study) {
  std::map<std::int64_t, std::optional<double>> lengths;
  for (const Group& group : study.groups) {
    if (!group.axes.cells_per_task) continue;
    std::optional<double>& shortest = lengths[*group.axes.cells_per_task];
    const auto length = MeanOf(group.samples, Quantity::kTaskLength);
    if (length && (!shortest || length < shortest)) shortest = length;
  }
  std::map<std::int64_t, std::string> names;
  std::set<std::string> distinct;
  for (const auto& [cells, length] : lengths) {
    if (length) distinct.insert(names[cells] = Milliseconds(*length));
  }
  if (distinct.size() == lengths.size()) return names;
  for (const auto& [cells, length] : lengths) names[cells] = fmt::format("{} cells", cells);
  return names;
}

std::vector<Axis> AxesIn(const Study& study) {
  std::vector<Axis> axes;
  const auto add = [&](const char* name, const auto& value_of) {
    Axis axis{.name = name};
    for (const Group& group : study.groups) {
      axis.values.push_back(value_of(group.axes));
      axis.varies = axis.varies || axis.values.back() != axis.values.front();
    }
    axes.push_back(std::move(axis));
  };
  const auto tasks = TaskNames(study);
  add("dispatch", [](const Axes& a) { return WordOrDash(a.dispatch); });
  add("wait", [](const Axes& a) { return WordOrDash(a.wait); });
  add("task", [&](const Axes& a) { return a.cells_per_task ? tasks.at(*a.cells_per_task) : "-"; });
  add("filesystem", [](const Axes& a) { return a.filesystem.value_or("-"); });
  add("quota", [](const Axes& a) { return a.cpu_quota ? fmt::format("{}", *a.cpu_quota) : "-"; });
  add("MPI yields", [](const Axes& a) {
    return !a.mpi_yields ? "-" : *a.mpi_yields ? "yes" : "no";
  });
  add("load", [](const Axes& a) {
    return a.load_nice == 0 ? std::to_string(a.load)
                            : fmt::format("{} nice {}", a.load, a.load_nice);
  });
  add("bind", [](const Axes& a) { return WordOrDash(a.bind); });
  return axes;
}

std::string TitleOf(const Analysis& analysis, const Study& study) {
  const StudyKey& key = study.key;
  std::string title = key.workload.empty() ? "unnamed workload" : key.workload;
  if (study.workload.preset) title += ' ' + *study.workload.preset;
  const bool has_namesake = std::ranges::any_of(analysis.sections, [&](const Section& other) {
    return other.study.key.workload == key.workload &&
           other.study.key.workload_id != key.workload_id;
  });
  if (has_namesake && !key.workload_id.empty()) title += fmt::format(" (work {})", key.workload_id);
  if (key.cpus) title += " on " + Counted(*key.cpus, "CPU");
  if (analysis.machines > 1) title += fmt::format(" (machine {})", study.machine);
  return title;
}

}  // namespace

std::string Fixed(std::optional<double> value, int decimals) {
  if (!value) return "-";
  if (std::abs(*value) >= 1e9) return fmt::format("{:.3e}", *value);
  const bool rounds_to_zero = std::abs(*value) * std::pow(10, decimals) < 0.5;
  return fmt::format("{:.{}f}", rounds_to_zero ? 0.0 : *value, decimals);
}

std::string Percent(std::optional<double> share, int decimals) {
  return share ? Fixed(100 * *share, decimals) + '%' : "-";
}

std::string Milliseconds(double seconds) {
  const double ms = 1000 * seconds;
  return Fixed(ms, ms < 0.995 ? 2 : ms < 9.95 ? 1 : 0) + " ms";
}

std::string IntervalText(const stats::Ratio& ratio) {
  if (ratio.bounds == stats::Bounds::kUnbounded) return "unbounded";
  if (!ratio.interval) return "-";
  return Fixed(ratio.interval->low, 3) + '-' + Fixed(ratio.interval->high, 3);
}

std::string_view VerdictWord(stats::Verdict verdict) {
  constexpr record::Words<4> kWords = {"same", "slower", "faster", "unclear"};
  return kWords.at(static_cast<std::size_t>(verdict));
}

std::string_view QuantityWord(Quantity quantity) {
  constexpr record::Words<6> kWords = {"wall", "cpu", "user", "sys", "metric", "over_ideal"};
  return kWords.at(static_cast<std::size_t>(quantity));
}

std::string VerdictPhrase(stats::Verdict verdict) {
  if (verdict == stats::Verdict::kSame) return "same within " + Percent(stats::kSameWithin, 0);
  return std::string(VerdictWord(verdict));
}

GroupNames::GroupNames(const Analysis& analysis, const Study& study)
    : study_(study), title_(TitleOf(analysis, study)), axes_(AxesIn(study)) {}

const std::string& GroupNames::RowOf(std::size_t group) const {
  return study_.rows[study_.groups[group].row].name;
}

std::string GroupNames::AxesOf(std::size_t group, std::string_view except) const {
  std::vector<std::string> parts;
  for (const Axis& axis : axes_) {
    if (axis.varies && axis.name != except) parts.push_back(axis.name + ' ' + axis.values[group]);
  }
  return parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", "));
}

std::string GroupNames::Of(std::size_t group) const {
  const std::optional<int> n = study_.groups[group].n;
  return RowOf(group) + (n ? fmt::format(" at n = {}", *n) : "") + AxesOf(group);
}

}  // namespace report
