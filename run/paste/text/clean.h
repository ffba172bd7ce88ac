// Undoes what mail and terminals do to a text.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace paste {

struct Line {
  std::string text;  ///< Without quote marks or a `<-` comment; one space between words.
  std::string raw;   ///< Only without quote marks, for formats in which every byte counts.
  int number = 0;    ///< In the original text, from 1.
  int quote_depth = 0;
};

using Lines = std::span<const Line>;

/// Several blank lines in a row become one.
std::vector<Line> Clean(std::string_view text);

/// The index of the first line after `at` that is not blank, or the number of lines.
std::size_t NextFilled(Lines lines, std::size_t at);

}  // namespace paste
