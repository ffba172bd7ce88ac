// Tells what a person wrote from what a program printed, by its shape alone.
#pragma once

#include <optional>
#include <string_view>

#include "run/paste/text/clean.h"
#include "run/record/record.h"

namespace paste {

/// Where a line stands.
struct Position {
  bool is_set_off = false;  ///< By a blank line, a rule or a heading above it.
  bool is_first = false;    ///< Set off, or right below a record.
  bool continues_sentence = false;
  bool follows_command = false;
  bool is_output = false;      ///< No blank line parts it from a command.
  bool awaits_record = false;  ///< A command above has had no record yet, or is a loop.
  bool precedes_command = false;
};

enum class Writing { kNone, kSentence, kTitle, kMarkedTitle };

/// What a person may have meant by the first of `lines`, which is not blank.
Writing WritingOf(Lines lines, const Position& position);

/// Whether the line is so short that it can serve as a label.
bool IsShort(std::string_view line);

/// A line of dashes or the like, also with the bars and colons of a Markdown table.
bool IsRule(std::string_view line);

/// "## Title", "**Title**", "== Title ==" or "[Title]".
bool HasHeadingMarks(std::string_view line);

/// Such as 6.11.4-stock, v6.12-rc1 or 14.1-RELEASE.
bool IsKernelRelease(std::string_view word);

bool HasTimeOfDay(std::string_view line);

/// Whether the text has a word such as "mean", "median" or "stddev".
bool NamesAStatistic(std::string_view text);

/// Whether a table's cell marks its row as one that sums up others: "Mean", "Best", "p99".
bool NamesASummaryRow(std::string_view cell);

/// The unit that prose gives to the numbers below it: "Wall times in ms".
std::optional<record::Seconds> UnitOfFigures(std::string_view lead_in);

}  // namespace paste
