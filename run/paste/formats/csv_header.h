// What the columns of a CSV, TSV or Markdown table hold.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/paste/formats/columns.h"
#include "run/paste/read_state.h"

namespace paste {

struct CsvHeader {
  struct Field {
    std::size_t index = 0;
    std::optional<Seconds> unit;
    std::string name;  ///< Without the unit.
  };

  char separator = ',';  ///< ' ' stands for two blanks or more.
  std::size_t width = 0;
  bool spaced = false;  ///< A space follows the separator, as it does in prose.
  bool usable = true;
  bool needs_unit = false;  ///< Nothing makes seconds the custom for its bare numbers.
  std::optional<Seconds> lead_in_unit;
  std::map<Column, Field> columns;
  std::vector<Field> series;  ///< Where a row holds several runs: "ULE (s)", "Run 2".
  std::vector<Field> others;  ///< Unknown, but their words may tell runs apart: "Kernel".
  Strings own_names;          ///< Every column's, if --runs wrote it.

  /// Made for people to read, so it ends where its rows do.
  bool IsDrawn() const { return separator == '|' || separator == ' '; }

  /// The index of the first column of times or rates.
  std::size_t FirstFigure() const;
};

/// Empty unless the first of `lines` is the header of a table of timings.
std::optional<CsvHeader> ReadCsvHeader(Lines lines, ReadState& state);

/// Parts "Build (s)" into a name and a unit of time.
CsvHeader::Field UnknownField(std::size_t index, std::string_view name);

bool NamesARate(std::string_view name);
bool HasFigure(const Strings& cells);

}  // namespace paste
