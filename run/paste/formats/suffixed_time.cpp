// The two formats that glue a suffix to user, system and wall time, in that order.
// GNU time: "2.55user 0.03system 0:01.32elapsed". tcsh: "3.397u 0.019s 0:03.25 104.6%".
#include <array>

#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {
namespace {

std::size_t ReadSuffixed(const Line& line, const std::array<std::string_view, 3>& suffixes,
                         ReadState& state) {
  if (!LooksNumeric(line.text)) return 0;
  Words words = Split(line.text);
  if (words.size() < suffixes.size() || !Contains(words[2], ":")) return 0;
  for (std::size_t i = 0; i < suffixes.size(); ++i) {
    if (!words[i].ends_with(suffixes[i])) return 0;
    words[i].remove_suffix(suffixes[i].size());
  }
  FoundRun record = state.Begin(line, Source::kTimeCommand);
  FieldReader figures(state, record, record.line);
  const auto user = figures.Printed(words[0]);
  SetCpuParts(record.run, user, figures.Printed(words[1]));
  // Both tools print either a fraction or hours, so a clock with neither has been cut.
  record.run.wall = figures.Typed(words[2], std::nullopt);
  state.Add(std::move(record));
  return 1;
}

}  // namespace

std::size_t ReadGnuTime(Lines lines, ReadState& state) {
  return ReadSuffixed(lines[0], {"user", "system", "elapsed"}, state);
}

std::size_t ReadTcshTime(Lines lines, ReadState& state) {
  return ReadSuffixed(lines[0], {"u", "s", ""}, state);
}

}  // namespace paste
