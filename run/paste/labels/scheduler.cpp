#include "run/paste/labels/scheduler.h"

#include "run/paste/text/excerpt.h"
#include "run/paste/text/prose.h"

namespace paste {

std::string ExtSchedulerName(std::string_view ops) {
  ops = After(ops, "scx_").value_or(ops);
  std::size_t end = 0;
  while (end < ops.size() && !(ops[end] == '_' && HasDigit(ops.substr(end + 1, 1)))) ++end;
  return "scx_" + Lower(BoundedLabel(ops.substr(0, end)));
}

std::optional<std::string> KnownScheduler(std::string_view word) {
  // Without their prefix, only those that are not everyday words.
  if ((!After(word, "scx_").value_or("").empty() && Names(word) == Words{word}) ||
      IsAnyOf(Lower(Before(word, "_")),
              {"lavd", "bpfland", "rusty", "rustland", "p2dq", "flatcg"})) {
    return ExtSchedulerName(word);
  }
  word = After(word, "SCHED_").value_or(word);
  for (const std::string_view name :
       {"ULE", "4BSD", "EEVDF", "CFS", "BORE", "PDS", "BMQ", "MuQSS"}) {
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
    if (name == "bore" && Contains(text, " bore ")) continue;  // The verb.
    const auto scheduler = KnownScheduler(name);
    // BORE is a patch to the scheduler that is named before it.
    if (scheduler == "BORE" && found.size() == 1 && IsAnyOf(found[0], {"EEVDF", "CFS"}) &&
        Contains("-+", {name.data() - 1, 1})) {
      found.clear();
    }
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
  const bool is_title = Trim(line, "*_").ends_with(':') || (HasHeadingMarks(line) && IsShort(line));
  const std::string_view value = After(line, "Scheduler:").value_or(line);
  if (!is_title && Names(value).size() != 1) return std::nullopt;
  const std::vector<std::string> named = SchedulersIn(line);
  if (named.empty()) return std::nullopt;
  // "The first two columns are ULE:" does not speak for the whole table.
  const bool unknown = named.size() > 1 || Mentions(line, {"column", "columns"});
  return SchedulerLine{.scheduler = unknown ? "" : named.front(), .is_heading = true};
}

}  // namespace paste
