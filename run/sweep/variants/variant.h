// A scheduler setting that runs are made under.
#pragma once

#include <string>
#include <vector>

#include "run/host/scheduling.h"

namespace sweep {

struct SysctlSetting {
  std::string name;
  std::string value;

  bool operator==(const SysctlSetting&) const = default;
};

struct Variant {
  std::string text;  ///< As typed.
  host::Scheduling scheduling;
  std::vector<SysctlSetting> sysctls;
};

/// Such as "default", "slice=30ms" or "batch+nice=5+sysctl:NAME=VALUE". Throws UsageError.
Variant ParseVariant(const std::string& text);

}  // namespace sweep
