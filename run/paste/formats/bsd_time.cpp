// FreeBSD's time(1), with or without -h: "77.90 real 413.99 user 29.47 sys".
#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {

std::size_t ReadBsdTime(Lines lines, ReadState& state) {
  constexpr std::size_t kWords = 6;
  if (!Contains(lines[0].text, " real")) return 0;
  Words words = Split(lines[0].text);
  std::size_t used = 1;
  // With -h the line is wide enough for mail to wrap it.
  if (words.size() < kWords && lines.size() > 1) {
    for (const std::string_view word : Split(lines[used++].text)) words.push_back(word);
  }
  for (std::string_view& word : words) word = word.substr(0, word.find_last_not_of(",;.") + 1);
  if (words.size() < kWords || words[1] != "real" || words[3] != "user" ||
      !IsAnyOf(words[5], {"sys", "system"}) || !HasDigit(lines[0].text)) {
    return 0;
  }
  FoundRun record = state.Begin(lines[0], Source::kTimeCommand);
  FieldReader figures(state, record, record.line);
  record.run.wall = figures.Printed(words[0]);
  const auto user = figures.Printed(words[2]);
  SetCpuParts(record.run, user, figures.Printed(words[4]));
  state.Add(std::move(record));
  return used;
}

}  // namespace paste
