// "Wall time: 15.191 min", and perhaps "CPU time: 15.191 min", which is the boss's alone.
#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {
namespace {

/// Without a comment in parentheses or the stop that ends a sentence.
std::string_view PairValue(std::string_view rest) {
  rest = Before(Before(rest, " ("), " #");
  return rest.substr(0, rest.find_last_not_of(".,;") + 1);
}

bool ComparesRuns(std::string_view rest) {
  return HasDigit(rest) && (Contains(rest, "/") || Mentions(rest, {"vs"}));
}

bool HoldsFigure(std::optional<std::string_view> rest) {
  return rest && !rest->empty() && (HasDigit(*rest) || !Contains(*rest, " "));
}

}  // namespace

std::size_t ReadPair(Lines lines, ReadState& state) {
  const auto wall = After(lines[0].text, "Wall time:");
  if (!HoldsFigure(wall)) return 0;
  const std::size_t next = NextFilled(lines, 0);
  auto cpu = next < lines.size() ? After(lines[next].text, "CPU time:") : std::nullopt;
  if (!HoldsFigure(cpu)) cpu.reset();
  const std::size_t used = cpu ? next + 1 : 1;
  if (ComparesRuns(wall.value_or(""))) {
    state.Say(lines[0].number, Severity::kNote, "left out: this line compares runs");
    return used;
  }

  FoundRun record = state.Begin(lines[0], Source::kProgram);
  const auto unit = LengthOf(state.options.unit);
  record.run.wall =
      FieldReader(state, record, record.line).Typed(PairValue(wall.value_or("")), unit);
  if (cpu && ComparesRuns(*cpu)) {
    state.Say(lines[next].number, Severity::kNote, "left out: this line compares runs");
  } else if (cpu) {
    record.run.cpu = FieldReader(state, record, lines[next].number).Typed(PairValue(*cpu), unit);
  }
  state.Add(std::move(record));
  return used;
}

}  // namespace paste
