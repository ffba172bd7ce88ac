// The names by which a CSV header, a hyperfine parameter or reverbmp's output refers to a field.
#pragma once

#include <optional>
#include <string_view>

#include "run/paste/read_state.h"

namespace paste {

enum class Column {
  // Labels.
  kWorkload,
  kWorkloadId,
  kScheduler,
  kVariant,
  kLabel,
  kDispatch,
  kWait,
  kCellsPerTask,
  kBind,
  kLoad,
  kLoadNice,
  kN,
  kCpus,
  kCpuQuota,
  kMpiYields,
  // Outcomes.
  kStatus,
  kWall,
  kCpu,
  kTotalCpu,
  kUser,
  kSys,
  kMetric,
  kMetricName,
  kBetter,
  kSetup,
  kUnit,
};

constexpr bool IsLabel(Column column) { return column < Column::kStatus; }

struct ColumnName {
  Column column;
  std::optional<Seconds> unit;  ///< If the name has one, as in wall_s or "Wall time (min)".
};

std::optional<ColumnName> ParseColumnName(std::string_view name);

/// Sets a label from its text, or refuses the record. An empty text changes nothing.
void SetLabel(Column column, std::string_view text, int line, FoundRun& record, ReadState& state);

}  // namespace paste
