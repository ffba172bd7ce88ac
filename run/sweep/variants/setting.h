// What a variant changes outside the job: sysctls, a server, a helper or a switch.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "run/sweep/workloads/work.h"

namespace sweep {

/// Each step returns what went wrong, if anything did.
class Setting {
 public:
  Setting() = default;
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;
  virtual ~Setting() = default;

  /// Returns once it is in force. Throws if no run could ever have it.
  virtual std::optional<std::string> Apply() = 0;

  /// Whether it is still in force.
  virtual std::optional<std::string> Check() = 0;

  /// Follows every Apply, also one that failed.
  virtual std::optional<std::string> Restore() = 0;

  /// After Restore, the end of what its commands printed.
  virtual std::string Output() const { return ""; }
};

struct SettledAttempt {
  Attempt attempt;
  std::optional<std::string> not_restored;  ///< The machine is not as it was: make no more runs.
};

/// Calls `run` with all of the settings in force. The run is invalid unless they held throughout
/// and went back. If one never came into force, the record is `planned` with the reason.
SettledAttempt RunUnder(const std::vector<Setting*>& settings, const record::Run& planned,
                        const std::function<Attempt()>& run);

}  // namespace sweep
