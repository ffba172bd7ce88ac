// Runs that have the same labels, and yet must not be pooled.
#pragma once

#include "run/paste/read_state.h"

namespace paste {

/// Adds a difference in the arguments to the workload's id, and to the label one in the
/// wrappers, the kernel, the titles, or whatever else stands between two runs.
void KeepUnlikeRunsApart(ReadState& state);

/// The last net: warns where pooled runs fall into two clusters far apart.
void WarnOfClusters(ReadState& state);

/// Warns where schedulers will be compared though their runs have different titles.
void WarnOfMixedTitles(ReadState& state);

/// Warns where runs that will be compared came from different commands.
void WarnOfMixedCommands(ReadState& state);

}  // namespace paste
