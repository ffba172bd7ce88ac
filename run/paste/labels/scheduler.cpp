#include "run/paste/labels/scheduler.h"

#include "run/paste/text/excerpt.h"

namespace paste {

std::optional<std::string> KnownScheduler(std::string_view word) {
  if (!After(word, "scx_").value_or("").empty() && Names(word) == Words{word}) {
    return Lower(BoundedLabel(word));
  }
  word = After(word, "SCHED_").value_or(word);
  for (const std::string_view name : {"ULE", "4BSD", "EEVDF", "CFS"}) {
    if (word.size() == name.size() && After(word, name)) return std::string(name);
  }
  return std::nullopt;
}

std::string SchedulerSpelling(std::string_view name) {
  return KnownScheduler(name).value_or(BoundedLabel(name));
}

std::vector<std::string> SchedulersIn(std::string_view text) {
  std::vector<std::string> found;
  for (const std::string_view name : Names(text)) {
    const auto scheduler = KnownScheduler(name);
    if (scheduler && (found.empty() || found.front() != *scheduler)) found.push_back(*scheduler);
    if (found.size() == 2) break;
  }
  return found;
}

std::optional<SchedulerLine> ParseSchedulerLine(std::string_view line) {
  if (const auto rest = After(line, "kern.sched.name")) {
    const Words names = Names(*rest);
    if (names.empty() || !(rest->starts_with(':') || rest->starts_with('='))) return std::nullopt;
    return SchedulerLine{.scheduler = SchedulerSpelling(names.front())};
  }
  const bool ends_in_colon = Trim(line, "*_").ends_with(':');
  if (!ends_in_colon && Names(line).size() != 1) return std::nullopt;
  const std::vector<std::string> named = SchedulersIn(line);
  if (named.empty()) return std::nullopt;
  // "The first two columns are ULE:" does not speak for the whole table.
  const bool unknown = named.size() > 1 || Mentions(line, {"column", "columns"});
  return SchedulerLine{.scheduler = unknown ? "" : named.front(), .is_heading = true};
}

}  // namespace paste
