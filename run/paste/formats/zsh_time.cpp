// zsh: "make -j4  2.56s user 0.03s system 191% cpu 1.352 total".
#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {

std::size_t ReadZshTime(Lines lines, ReadState& state) {
  constexpr std::ptrdiff_t kWords = 7;
  const std::string_view text = lines[0].text;
  const std::size_t total = text.rfind(" total");
  if (total == std::string_view::npos) return 0;
  const Words words = Split(text.substr(0, total));
  if (std::ssize(words) < kWords) return 0;
  const auto tail = words.end() - kWords;
  if (tail[1] != "user" || tail[3] != "system" || tail[5] != "cpu") return 0;

  FoundRun record = state.Begin(lines[0], Source::kTimeCommand);
  const std::string_view command = text.substr(0, tail[0].data() - text.data());
  if (!command.empty()) SetCommand(record, ParseCommand(command));
  FieldReader figures(state, record, record.line);
  const auto user = figures.Printed(tail[0]);
  SetCpuParts(record.run, user, figures.Printed(tail[2]));
  record.run.wall = figures.Printed(tail[6]);
  state.Add(std::move(record));
  return 1;
}

}  // namespace paste
