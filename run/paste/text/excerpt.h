// A user's text, cut to size for a message or a label.
#pragma once

#include <string>
#include <string_view>

#include "run/base/text.h"

namespace paste {

using namespace base;

/// Printable ASCII in quotes, short enough for a message.
std::string Excerpt(std::string_view text);

/// Cut to a fixed length: a label is copied into every run under it, and memory must stay linear.
std::string BoundedLabel(std::string_view text);

/// As BoundedLabel, but with a digest of what was cut, so that different texts stay different.
std::string DistinctLabel(std::string_view text);

}  // namespace paste
