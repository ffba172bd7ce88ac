// ministat's input: one number on each line, and comments that can be labels.
#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {
namespace {

std::string_view ListEntry(const Line& line) { return Trim(Before(line.text, "#")); }

bool BelongsInList(const Line& line) {
  const std::string_view entry = ListEntry(line);
  return entry.empty() || ParseQuantity(entry) || (LooksNumeric(entry) && !Contains(entry, " "));
}

}  // namespace

std::size_t ReadList(Lines lines, ReadState& state) {
  if (!std::ranges::all_of(lines, BelongsInList)) return 0;
  for (const Line& line : lines) {
    if (const std::string_view entry = ListEntry(line); !entry.empty()) {
      FoundRun record = state.Begin(line, Source::kListing);
      FieldReader(state, record, line.number)
          .SetCell(entry, state.options.unit.value_or(Unit::kSeconds));
      state.Add(std::move(record));
      state.labels.EndRecord();
      continue;
    }
    state.labels.Notice(line);
    const bool hints_at_unit = Mentions(line.text, {"ms", "milliseconds", "min", "minutes", "hours",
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
