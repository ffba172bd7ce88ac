// Open MPI's mpirun, versions 4 and 5: finding it, calling it and understanding its refusals.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "run/host/kernel.h"

namespace sweep {

struct Launcher {
  std::string path;
  std::string version;  ///< Such as "4.1.4".
};

/// The user's choice, or else the build's. Throws if there is none, or if it is another MPI's.
Launcher FindLauncher(const std::optional<std::string>& choice, const host::Kernel& kernel);

struct Launch {
  int ranks = 1;
  record::Bind bind = record::Bind::kNone;
  std::filesystem::path hostfile;
  std::filesystem::path private_folder;
  std::vector<std::string> extra_arguments;
};

/// All that comes before the program.
std::vector<std::string> LaunchArguments(const Launcher& launcher, const Launch& launch);

/// One line on what to change, if the output of a failed launch is one that we know.
std::optional<std::string> ExplainFailure(const std::string& output);

}  // namespace sweep
