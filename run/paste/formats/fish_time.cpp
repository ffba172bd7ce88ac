// fish's time: "Executed in 1.20 secs fish external", then "usr time" and "sys time".
#include <utility>

#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {

std::size_t ReadFishTime(Lines lines, ReadState& state) {
  if (lines.size() < 3 || !lines[0].text.starts_with("Executed in ") ||
      !lines[1].text.starts_with("usr time ") || !lines[2].text.starts_with("sys time ")) {
    return 0;
  }
  FoundRun record = state.Begin(lines[0], Source::kTimeCommand);
  // The first figure is the sum of the shell's and the program's.
  const auto read = [&](const Line& line) {
    Words words = Split(line.text);
    words.resize(4);
    return FieldReader(state, record, line.number).Printed(Join(Words{words[2], words[3]}, " "));
  };
  record.run.wall = read(lines[0]);
  const auto user = read(lines[1]);
  SetCpuParts(record.run, user, read(lines[2]));
  state.Add(std::move(record));
  return 3;
}

}  // namespace paste
