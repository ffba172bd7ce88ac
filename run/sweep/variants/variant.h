// A scheduler setting that runs are made under.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "run/host/scheduling.h"

namespace sweep {

struct SysctlSetting {
  std::string name;
  std::string value;

  bool operator==(const SysctlSetting&) const = default;
};

/// The user's own way to put a variant in force. Each command is for sh.
struct VariantCommands {
  static constexpr std::chrono::seconds kUsualPatience{20};

  std::string start;
  std::optional<std::string> undo;   ///< Without it, `start` is a helper that keeps running.
  std::optional<std::string> ready;  ///< Succeeds while the variant is in force.
  record::Seconds patience = kUsualPatience;  ///< For coming into force, and for going out of it.
};

struct Variant {
  std::string text;  ///< The canonical spelling, or the name of one that has commands.
  host::Scheduling scheduling;
  std::vector<SysctlSetting> sysctls;
  std::optional<VariantCommands> commands;

  /// For the record's variant_command.
  std::optional<std::string> Command() const {
    return commands ? std::optional(commands->start) : std::nullopt;
  }
};

/// Such as "default", "slice=30ms" or "batch+nice=5+sysctl:NAME=VALUE". Throws UsageError.
Variant ParseVariant(const std::string& text);

}  // namespace sweep
