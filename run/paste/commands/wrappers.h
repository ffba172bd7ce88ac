// Programs that run another program: time, nice, chrt, mpirun and their like.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "run/paste/text/excerpt.h"

namespace paste {

std::string_view BaseName(std::string_view path);
bool IsLauncher(std::string_view word);
bool IsRankOption(std::string_view word);
bool IsWrapper(std::string_view word);

struct Wrapping {
  std::size_t words = 0;  ///< How many stand before the program.
  Strings terms;          ///< Those that may change how it runs, such as "chrt -b 0".
  std::optional<int> ranks;
  bool timed = false;     ///< It runs under time(1), the shell's time or perf stat.
  bool launched = false;  ///< It runs under mpirun.
};

Wrapping ParseWrappers(const Words& words);

/// The words, with each option joined to a number that follows it: "-j 4".
Strings Terms(const Words& words);

}  // namespace paste
