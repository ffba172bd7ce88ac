// From a line of JSON to a record.
#pragma once

#include <optional>
#include <stdexcept>
#include <string_view>

#include "run/record/record.h"

namespace record {

inline constexpr int kMaxJsonDepth = 64;

inline constexpr const char* kOneRecordPerLine =
    "records must stand one on a line, not pretty-printed or in a list; jq -c restores that";

/// Says what is wrong with a line; the caller adds the file and the line number.
struct FormatError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Ranks are most of a record's bytes, and reports do not need them: they are skipped unchecked.
enum class Detail { kWhole, kWithoutRanks };

struct ParsedLine {
  std::optional<Run> run;
  /// The line holds a record that a crash cut off. `run` is then what `cat` joined to it, if any.
  bool cut_off = false;
};

/// Throws FormatError for broken JSON, a newer format, an impossible time or a field of the wrong
/// type. A blank line gives no run and is not cut off.
ParsedLine ParseLine(std::string_view line, Detail detail);

/// Throws FormatError if `json` nests deeper than kMaxJsonDepth.
void CheckNesting(std::string_view json);

}  // namespace record
