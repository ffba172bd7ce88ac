#pragma once

#include <string>

#include "run/record/record.h"

namespace record {

/// The run as one line of JSON, newline included. Bytes that are not UTF-8 become U+FFFD.
std::string ToJsonLine(Run run);

}  // namespace record
