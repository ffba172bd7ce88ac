#pragma once

#include "run/paste/read_state.h"

namespace paste {

/// Fills what the text left empty. Warns where a flag contradicts it.
void ApplyFlags(ReadState& state);

/// Warns once of runs with no scheduler, variant or label.
void WarnOfUnnamedRuns(ReadState& state);

}  // namespace paste
