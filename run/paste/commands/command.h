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
  std::string launch;  ///< Of the environment and the wrappers.
  std::string call;    ///< Of the program, and those that it pipes into.
  Strings errands;     ///< The line's other statements, whose effect we do not know.
  bool timed = false;
  bool launched = false;
  bool lacks_program = false;  ///< An mpirun command that mail has wrapped.
  bool is_aside = false;       ///< It only looks, tidies up or sets a tunable, so it is no run's.
  bool loops = false;
  bool varies = false;  ///< By a variable, or by timing two things: its runs may all differ.
};

Command ParseCommand(std::string_view text);

/// The parts of a line between ';', '&', '&&' and '||'.
Strings Statements(std::string_view text);

/// The well-known workloads among `words`, joined by '+'; empty if there is none.
std::string KnownWorkloads(const Words& words);

/// The value of each option that gives n, in order. Zero means automatic.
std::vector<int> CountOptions(const Words& words, bool with_dash_n);

}  // namespace paste
