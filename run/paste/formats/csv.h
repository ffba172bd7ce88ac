// CSV and TSV with a header, the output of reverb-collect --runs among them.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "run/paste/formats/columns.h"
#include "run/paste/read_state.h"

namespace paste {

/// Keeps the header, because headings, comments and blank lines can stand between its rows.
class CsvReader {
 public:
  /// Like the functions of readers.h.
  std::size_t Read(Lines lines, ReadState& state);

 private:
  struct Position {
    std::size_t index = 0;
    std::optional<Seconds> unit;
  };

  struct Header {
    char separator = ',';
    std::size_t width = 0;
    bool spaced = false;  ///< A space follows the separator, as it does in prose.
    bool usable = true;
    std::map<Column, Position> columns;
    Strings own_names;  ///< Every column's, if --runs wrote it.
  };

  bool ReadHeader(Lines lines, ReadState& state);
  static bool AdoptUnits(Header& header, const std::vector<std::string>& cells);
  void ReadRow(const Header& header, const std::vector<std::string>& cells, const Line& line,
               ReadState& state);

  std::optional<Header> header_;
  /// By workload id, scheduler, variant and label.
  std::map<std::tuple<std::string, std::string, std::string, std::string>, std::string>
      first_setups_;
  const Line* after_last_row_ = nullptr;
};

}  // namespace paste
