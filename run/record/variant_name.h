// One spelling for each variant, so that two ways to write it make one row.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace record {

/// The policy, nice, slice and sysctls in that order, without what changes nothing:
/// "Slice=0.1s + batch+nice=0" is "batch+slice=100ms". Any other text comes back as it is.
std::string CanonicalVariant(std::string_view text);

/// Such as "30ms" or "0.1 s", in lower case. Empty unless it has a unit and is above zero.
std::optional<std::chrono::nanoseconds> SliceLength(std::string_view text);

}  // namespace record
