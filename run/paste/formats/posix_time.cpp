// time -p, bash and ksh: "real 2.74" or "real 0m2.740s", then user and sys on lines of their own.
#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {
namespace {

std::optional<std::string_view> PosixValue(Lines lines, std::size_t at, std::string_view key) {
  if (at >= lines.size()) return std::nullopt;
  const std::string_view text = lines[at].text;
  const std::string_view first = Before(text, " ");
  if (Lower(Trim(first, ":")) != key) return std::nullopt;
  const std::string_view value = Trim(Before(Before(text.substr(first.size()), " ("), " #"));
  return value.substr(0, value.find_last_not_of(",;") + 1);
}

bool MeantAsTime(std::optional<std::string_view> value) {
  return value && (ParseQuantity(*value) || (LooksNumeric(*value) && !Contains(*value, " ")));
}

/// As a mail or a web page reflows it: "real 0m52s, user 2m41s, sys 0m9s".
bool ReadOnOneLine(const Line& line, ReadState& state) {
  constexpr std::size_t kWords = 6;
  if (!line.text.starts_with("real")) return false;
  const Words words = Split(line.text, " =");
  if (words.size() != kWords || Trim(words[2], ":") != "user" || Trim(words[4], ":") != "sys")
    return false;
  FoundRun record = state.Begin(line, Source::kTimeCommand);
  FieldReader figures(state, record, record.line);
  record.run.wall = figures.Printed(words[1]);
  const auto user = figures.Printed(words[3]);
  SetCpuParts(record.run, user, figures.Printed(words[5]));
  state.Add(std::move(record));
  return true;
}

}  // namespace

std::size_t ReadPosixTime(Lines lines, ReadState& state) {
  if (HasDigit(lines[0].text) && ReadOnOneLine(lines[0], state)) return 1;
  const auto real = PosixValue(lines, 0, "real");
  if (!real) return 0;
  if (!MeantAsTime(real) && !MeantAsTime(PosixValue(lines, NextFilled(lines, 0), "user"))) return 0;

  FoundRun record = state.Begin(lines[0], Source::kTimeCommand);
  record.run.wall = FieldReader(state, record, record.line).Printed(*real);
  std::size_t last = 0;
  const auto read_part = [&](std::string_view key) -> std::optional<Seconds> {
    const std::size_t next = NextFilled(lines, last);
    const auto value = PosixValue(lines, next, key);
    if (!value || (Contains(*value, " ") && !LooksNumeric(*value))) return std::nullopt;
    last = next;
    return FieldReader(state, record, lines[last].number).Printed(*value);
  };
  const auto user = read_part("user");
  SetCpuParts(record.run, user, read_part("sys"));
  state.Add(std::move(record));
  return last + 1;
}

}  // namespace paste
