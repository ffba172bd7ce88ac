// The flags for a command that is given after --.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/base/flags.h"
#include "run/record/record.h"

namespace sweep {

inline constexpr const char* kCommandSection = "For a command, given after --";

struct CommandOptions {
  std::vector<std::string> argv;  ///< Empty when the workload is reverbmp.
  bool mpi = false;               ///< The command is an MPI program, to be launched and measured.
  std::optional<std::string> prepare;
  std::vector<std::string> metrics;  ///< Each is NAME=REGEX.
  std::vector<record::Better> better;
  std::optional<std::string> folder;
  std::optional<int> server_pid;
  std::optional<std::string> name;
  std::optional<std::string> work_id;
  std::optional<std::string> repeat_as;
};

void AddCommandFlags(base::Flags& flags, CommandOptions& options);

}  // namespace sweep
