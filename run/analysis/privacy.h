#pragma once

#include <map>
#include <string>

#include "run/record/record.h"

namespace analysis {

/// Keeps the host and user names that it has seen out of commands, paths and messages.
class NameHider {
 public:
  void Learn(const record::Host& host);

  /// Replaces whole words by HOST or USER, but not in an option's name (--allow-run-as-root).
  std::string Hide(const std::string& text) const;

 private:
  std::map<std::string, std::string, std::greater<>> stand_ins_;  ///< box.example.org before box.
};

}  // namespace analysis
