// Turns a piece of text into one of a record's figures, or refuses the record and says why.
#pragma once

#include <optional>
#include <string_view>

#include "run/paste/read_state.h"

namespace paste {

/// The length of a unit of time; empty for a rate or no unit.
std::optional<Seconds> LengthOf(std::optional<Unit> unit);

/// Reads figures from one line into one record. Each is empty if it was refused.
class FieldReader {
 public:
  FieldReader(ReadState& state, FoundRun& record, int line)
      : page_(state), record_(record), line_(line) {}

  /// A time that a tool printed: a bare number is seconds, and a comma is a decimal mark.
  std::optional<Seconds> Printed(std::string_view text);

  /// A time that a person may have typed. A bare number counts `unit`s, and needs one.
  std::optional<Seconds> Typed(std::string_view text, std::optional<Seconds> unit);

  /// A bare number of any sign, which a person may have typed.
  std::optional<double> Number(std::string_view text);

  /// Sets the metric to a throughput.
  void SetRate(std::string_view text, std::string_view name);

  /// Adds a figure that a tool printed. The first is the one that runs are ranked by.
  void AddMetric(std::string_view text, std::string_view name, record::Better better);

  /// Sets the wall time from a cell, or the metric if it is bare and `unit` is a rate.
  void SetCell(std::string_view text, std::optional<Unit> unit);

 private:
  std::optional<ParsedNumber> Parse(std::string_view text);
  bool HasClearMark(const ParsedNumber& quantity, std::string_view text);
  std::optional<Seconds> Plausible(Seconds time, std::string_view text);
  std::nullopt_t RefuseForm(std::string_view text, std::string_view wanted);
  std::nullopt_t Refuse(std::string_view text, std::string_view fault);

  ReadState& page_;
  FoundRun& record_;
  int line_;
};

}  // namespace paste
