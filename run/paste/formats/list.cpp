// ministat's input: one number on each line, and comments that can be labels.
#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {
namespace {

std::string_view ListEntry(const Line& line) {
  const std::string_view entry = Trim(Before(line.text, "#"));
  return entry.size() > 1 && entry.ends_with(',') ? entry.substr(0, entry.size() - 1) : entry;
}

bool BelongsInList(const Line& line) {
  const std::string_view entry = ListEntry(line);
  return entry.empty() || ParseQuantity(entry) || (LooksNumeric(entry) && !Contains(entry, " "));
}

}  // namespace

std::size_t ReadList(Lines lines, ReadState& state) {
  if (!std::ranges::all_of(lines, BelongsInList)) return 0;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const Line& line = lines[at];
    if (const std::string_view entry = ListEntry(line); !entry.empty()) {
      FoundRun record = state.Begin(line, Source::kListing);
      FieldReader(state, record, line.number)
          .SetCell(entry, state.options.unit.value_or(Unit::kSeconds));
      state.Add(std::move(record));
      state.labels.EndRecord(line);
      continue;
    }
    state.labels.Notice(lines.subspan(at));
    const bool hints_at_unit =
        Mentions(line.text, {"ns", "us", "usec", "ms", "milliseconds", "min", "minutes", "hours",
                             "per", "tps", "fps", "sysbench"});
    if (hints_at_unit && !state.options.unit) {
      state.Say(line.number, Severity::kWarning,
                "bare numbers in a list are read as seconds, whatever this comment says; give "
                "--unit ms|s|min|h|rate");
    }
  }
  return lines.size();
}

}  // namespace paste
