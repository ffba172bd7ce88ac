#pragma once

#include <string>
#include <vector>

#include "run/record/run_reader.h"
#include "tests/support/shell.h"

namespace support {

inline std::vector<record::Run> Records(const Scratch& folder, const std::string& out = "results") {
  return record::ReadFile(folder.path() / out / "runs.jsonl", record::Detail::kWhole);
}

/// The message of what `action` throws.
std::string ErrorOf(auto action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace support
