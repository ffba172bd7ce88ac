#pragma once

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace base {

/// All of `text` as a finite decimal number that fits in T, with an optional sign.
template <class T>
std::optional<T> ParseNumber(std::string_view text) {
  if constexpr (std::is_floating_point_v<T>) {
    // strtod alone would also take "nan", "inf" and hexadecimal.
    if (text.empty() || text.find_first_not_of("0123456789+-.eE") != text.npos) return std::nullopt;
    const std::string copy(text);
    char* end = nullptr;
    const T number = std::strtod(copy.c_str(), &end) + 0.0;  // Turns -0 into 0.
    return *end == '\0' && std::isfinite(number) ? std::optional(number) : std::nullopt;
  } else {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    T number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool whole = error == std::errc() && end == text.data() + text.size();
    return whole ? std::optional(number) : std::nullopt;
  }
}

}  // namespace base
