// The flags of a series of boots. All other arguments belong to the sweep that runs in each boot.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "run/base/flags.h"
#include "run/record/record.h"

namespace sweep {

/// What the start-up entry passes, and nothing else.
inline constexpr const char* kResumeFlag = "--resume-boots";

struct BootOptions {
  base::Strings boots;
  std::optional<std::string> command;
  std::optional<std::filesystem::path> script;
  record::Seconds quiet{30};
  bool yes = false;
  bool cancel = false;
  bool dry_run = false;
  std::filesystem::path out = "results";
  base::Strings sweep_arguments;
};

/// Lists them in the sweep's help. The sweep itself refuses them: it never reboots.
void AddBootFlags(base::Flags& flags);

/// Empty unless the arguments ask for --boots or --cancel. Throws UsageError.
std::optional<BootOptions> ParseBootOptions(const base::Strings& arguments);

}  // namespace sweep
