// What a shell command says about the runs that follow it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "run/paste/text/excerpt.h"

namespace paste {

inline constexpr std::string_view kTermSeparator = "\n";

struct Command {
  std::string workload;
  std::optional<int> n;
  // Terms, less those that only time it, give n or name its output.
  std::string launch;          ///< Of the environment, nice and mpirun.
  std::string call;            ///< Of the program, and those that it pipes into.
  bool timed = false;          ///< It runs under time(1) or the shell's time.
  bool lacks_program = false;  ///< An mpirun command that mail has wrapped.
};

/// The command, if the line is one: after a prompt, or starting with mpirun or mpiexec.
std::optional<std::string_view> TypedCommand(std::string_view line);

Command ParseCommand(std::string_view text);

/// The well-known workloads among `words`, joined by '+'; empty if there is none.
std::string KnownWorkloads(const Words& words);

/// The words, with each option joined to a number that follows it: "-j 4".
std::vector<std::string> Terms(const Words& words);

/// The value of each option that gives n, in order. Zero means automatic.
std::vector<int> CountOptions(const Words& words, bool with_dash_n);

}  // namespace paste
