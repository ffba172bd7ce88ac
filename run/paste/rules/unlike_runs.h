// Runs that have the same labels, and yet must not be pooled.
#pragma once

#include "run/paste/read_state.h"

namespace paste {

/// Adds a difference in the arguments to the workload's id, and one in the launcher or the kernel
/// to the label.
void KeepUnlikeRunsApart(ReadState& state);

/// Warns where runs that will be compared came from different commands.
void WarnOfMixedCommands(ReadState& state);

}  // namespace paste
