// Standard streams that are closed, or that lead to a full disk.
#pragma once

namespace base {

/// Opens /dev/null in place of each that is closed, since the next file to be opened would take
/// its number and get its output. To be called first.
void OccupyStandardStreams();

/// Throws unless all that was written to std::cout has arrived, or went to a pipe whose reader had
/// seen enough.
void FlushStandardOutput();

}  // namespace base
