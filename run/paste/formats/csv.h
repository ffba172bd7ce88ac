// CSV, TSV and Markdown tables with a header, the output of reverb-collect --runs among them.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "run/paste/formats/csv_header.h"
#include "run/paste/read_state.h"

namespace paste {

/// Keeps the header, because headings, comments and blank lines can stand between its rows.
class CsvReader {
 public:
  /// Like the functions of readers.h.
  std::size_t Read(Lines lines, ReadState& state);

 private:
  void ReadRow(const CsvHeader& header, const Strings& cells, const Line& line, ReadState& state);

  std::optional<CsvHeader> header_;
  /// By workload id, scheduler, variant and label.
  std::map<std::tuple<std::string, std::string, std::string, std::string>, std::string>
      first_setups_;
  const Line* after_last_row_ = nullptr;
};

}  // namespace paste
