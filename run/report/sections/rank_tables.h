// One run's processes as top(1) would list them. The text is ASCII, in at most 72 fixed columns.
#pragma once

#include <string>

#include "run/record/record.h"

namespace report {

/// Which ranks are listed when they are more than a screenful.
enum class RankRows { kAll, kExtremes };

/// The ranks' tables, then the budget and the skew. Empty if the run has no ranks.
std::string RankTables(const record::Run& run, RankRows rows = RankRows::kExtremes);

/// A watched run's processes, and what the watch found. Empty if the run has none.
std::string ProcessTable(const record::Run& run);

}  // namespace report
