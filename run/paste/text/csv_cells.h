#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "run/paste/text/clean.h"

namespace paste {

struct CsvRow {
  std::vector<std::string> cells;  ///< Unquoted, and without the blanks around them.
  std::size_t lines = 1;           ///< More if a quoted cell holds a line break.
  bool spaced = false;             ///< A space follows the first separator.
};

/// The row that starts at the first of `lines`. A quote that never closes is plain text.
CsvRow SplitCsvRow(Lines lines, char separator);

}  // namespace paste
