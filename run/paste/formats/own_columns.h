// The columns of reverb-collect --runs that no other CSV is expected to have.
#pragma once

#include <string>
#include <vector>

#include "run/paste/read_state.h"

namespace paste {

/// Whether --runs wrote this header. Elsewhere a name such as "round" could mean anything.
bool IsOwnHeader(const Strings& header);

/// Sets the conditions and figures that ParseColumnName does not know, and an id in any case.
void ReadOwnColumns(const Strings& header, const Strings& cells, FoundRun& found, ReadState& state);

}  // namespace paste
