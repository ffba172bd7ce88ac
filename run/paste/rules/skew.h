// The skew among a job's processes, from a table of top(1) pasted with its run.
#pragma once

#include "run/paste/read_state.h"

namespace paste {

/// Gives each table to the run above it under the same command, or else to the run below.
void AttachProcessTables(ReadState& state);

}  // namespace paste
