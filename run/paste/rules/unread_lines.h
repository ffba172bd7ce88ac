// Lines that look like timings although no reader took them.
#pragma once

#include <string_view>

#include "run/paste/read_state.h"

namespace paste {

/// Whether the line has a figure next to a word such as "real" or "elapsed".
bool LooksLikeTiming(std::string_view line);

/// Adds a remark if the line may hold a run. Only one that cannot be prose is kUnreadable.
void RemarkOnStray(const Line& line, ReadState& state);

}  // namespace paste
