// The rules by which one run gives one row, however often the text shows it.
#pragma once

#include "run/paste/read_state.h"

namespace paste {

/// Drops a record that repeats, under a heading, a run shown earlier under its command.
void DropRestatements(ReadState& state);

/// Joins a program's own report to the report of the time command around it.
void MergeDoubleReports(ReadState& state);

/// Drops failed runs with a note each, and returns their number.
int DropFailedRuns(ReadState& state);

/// Warns of equal figures at two depths of quotation.
void WarnOfDoubleQuotes(ReadState& state);

}  // namespace paste
