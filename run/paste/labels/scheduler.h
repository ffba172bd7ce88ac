// The names of schedulers, and the lines that announce one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace paste {

/// "ULE" for "sched_ule"; empty if the word is not a scheduler that prose can name.
std::optional<std::string> KnownScheduler(std::string_view word);

/// For a field that holds a scheduler: the usual spelling if it has one, else as written.
std::string SchedulerSpelling(std::string_view name);

/// The first two different schedulers that the text names.
std::vector<std::string> SchedulersIn(std::string_view text);

struct SchedulerLine {
  std::string scheduler;    ///< Empty when the line makes it unknown.
  bool is_heading = false;  ///< Typed by the writer, not printed by sysctl.
};

std::optional<SchedulerLine> ParseSchedulerLine(std::string_view line);

/// "scx_lavd" for "lavd_1.0.12_x86_64", which is how the kernel names a loaded sched_ext scheduler.
std::string ExtSchedulerName(std::string_view ops);

}  // namespace paste
