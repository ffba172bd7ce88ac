#include "run/paste/formats/columns.h"

#include <fmt/format.h>

#include <utility>

#include "run/paste/labels/scheduler.h"
#include "run/paste/text/excerpt.h"
#include "run/record/conditions.h"

namespace paste {
namespace {

constexpr std::pair<std::string_view, Column> kColumnNames[] = {
    {"workload", Column::kWorkload},
    {"workload_id", Column::kWorkloadId},
    {"scheduler", Column::kScheduler},
    {"sched", Column::kScheduler},
    {"variant", Column::kVariant},
    {"label", Column::kLabel},
    {"dispatch", Column::kDispatch},
    {"wait", Column::kWait},
    {"cells_per_task", Column::kCellsPerTask},
    {"bind", Column::kBind},
    {"load", Column::kLoad},
    {"load_nice", Column::kLoadNice},
    {"n", Column::kN},
    {"np", Column::kN},
    {"threads", Column::kN},
    {"jobs", Column::kN},
    {"ranks", Column::kN},
    {"cpus", Column::kCpus},
    {"cpu_quota", Column::kCpuQuota},
    {"mpi_yields", Column::kMpiYields},
    {"status", Column::kStatus},
    {"wall", Column::kWall},
    {"real", Column::kWall},
    {"elapsed", Column::kWall},
    {"wall_clock", Column::kWall},
    {"cpu", Column::kCpu},
    {"total_cpu", Column::kTotalCpu},
    {"user", Column::kUser},
    {"sys", Column::kSys},
    {"system", Column::kSys},
    {"metric", Column::kMetric},
    {"metric_name", Column::kMetricName},
    {"better", Column::kBetter},
    {"setup", Column::kSetup},
    {"unit", Column::kUnit},
    {"units", Column::kUnit},
    {"time_unit", Column::kUnit},
    {"error_occurred", Column::kStatus}};

/// Underscores do not count, so that workload_id, "Workload ID" and workloadId are one name.
bool IsNamed(std::string_view key, std::string_view known) {
  for (const char letter : known) {
    if (letter == '_') continue;
    if (!key.starts_with(letter)) return false;
    key.remove_prefix(1);
  }
  return key.empty();
}

std::string_view NameOfColumn(Column column) {
  return std::ranges::find(kColumnNames, column, [](const auto& known) { return known.second; })
      ->first;
}

bool AssignLabel(Column column, std::string_view text, record::Run& run) {
  const std::optional<int> whole = ParseWhole(text);
  switch (column) {
    case Column::kWorkload:
      run.workload.name = KnownWorkloads({text});
      if (run.workload.name.empty()) run.workload.name = BoundedLabel(text);
      return true;
    case Column::kWorkloadId:
      run.workload.id = BoundedLabel(text);
      return true;
    case Column::kScheduler:
      if (Contains(text, "=") && !text.starts_with('=')) {
        run.variant = BoundedLabel(text);
      } else {
        run.scheduler = SchedulerSpelling(text);
      }
      return true;
    case Column::kVariant:
      run.variant = BoundedLabel(text);
      return true;
    case Column::kLabel:
      run.label = BoundedLabel(text);
      return true;
    case Column::kN:
      run.n = whole > 0 ? whole : std::nullopt;
      return whole >= 0;
    case Column::kCpuQuota:
      run.cpu_quota = ParseQuantity(text).value_or(ParsedNumber{}).value;
      return run.cpu_quota > 0;
    default:
      return record::FindCondition(NameOfColumn(column))->set(run, text) && run.load >= 0;
  }
}

}  // namespace

std::optional<ColumnName> ParseColumnName(std::string_view name) {
  // "%CPU" is a share, not a time.
  if (Contains(name, "%")) return std::nullopt;
  const std::string lower = Lower(name);
  Words words = Split(lower, " _-#()[]/*");
  std::optional<Seconds> unit;
  if (words.size() > 1) unit = ParseUnit(words.back());
  if (unit) words.pop_back();
  if (unit && words.back() == "in") words.pop_back();
  std::string key = Join(words, "");
  if (key.ends_with("time")) key.erase(key.rfind("time"));
  for (const auto& [known, column] : kColumnNames) {
    if (!IsNamed(key, known)) continue;
    // "wait (s)" and "load time" are not the axes of a sweep.
    if (IsLabel(column) && (unit || Contains(lower, "time"))) break;
    return ColumnName{column, unit};
  }
  return std::nullopt;
}

void SetLabel(Column column, std::string_view text, int line, FoundRun& record, ReadState& state) {
  if (text.empty() || AssignLabel(column, text, record.run)) return;
  state.Refuse(record, line,
               fmt::format("{} is not a valid value for '{}'; correct it, or rename the field so "
                           "that it is ignored",
                           Excerpt(text), NameOfColumn(column)));
}

}  // namespace paste
