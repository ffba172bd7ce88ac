// perf stat: counters, "72.196 seconds time elapsed", and then the user and system times.
#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {
namespace {

constexpr std::string_view kPerfHeader = "Performance counter stats for ";
constexpr std::string_view kPerfElapsed = " seconds time elapsed";

FoundRun BeginPerfRun(const Line& header, const Line& line, const ReadState& state) {
  FoundRun record = state.Begin(line, Source::kTimeCommand);
  const std::string_view quoted = After(header.text, kPerfHeader).value_or("");
  const std::string_view text = Trim(quoted.substr(0, quoted.rfind('\'')), "'");
  if (!quoted.starts_with('\'') || text == "system wide" || text.starts_with("CPU(s)"))
    return record;
  const Command command = ParseCommand(text);
  // A typed command also shows the wrappers around perf, but it may be an earlier run's.
  if (!record.place.timed || record.call != command.call || record.run.n != command.n) {
    const bool is_launched = record.place.timed && record.call == command.call && !command.n;
    if (!is_launched) SetCommand(record, command);
  }
  record.place.timed =
      record.place.timed || (!state.records.empty() && !command.workload.empty() &&
                             state.records.back().run.workload.name.starts_with(command.workload));
  return record;
}

/// Under --table, each of the repeats has a line such as "0.11166 (+0.00508) #".
bool ReadPerfTable(Lines block, ReadState& state) {
  bool found = false;
  for (const Line& line : block) {
    const Words words = Split(line.text);
    if (words.size() != 3 || !words[1].starts_with('(') || !Trim(words[2], "#").empty()) continue;
    FoundRun record = BeginPerfRun(block[0], line, state);
    record.run.wall = FieldReader(state, record, line.number).Printed(words[0]);
    state.Add(std::move(record));
    found = true;
  }
  return found;
}

}  // namespace

std::size_t ReadPerfStat(Lines lines, ReadState& state) {
  const auto is_elapsed = [](const Line& line) { return Contains(line.text, kPerfElapsed); };
  const bool has_header = lines[0].text.starts_with(kPerfHeader);
  if (!has_header &&
      !(is_elapsed(lines[0]) && (LooksNumeric(lines[0].text) || Contains(lines[0].text, "+-")))) {
    return 0;
  }
  std::size_t at = 0;
  while (!is_elapsed(lines[at])) {
    ++at;
    // perf's own comments start with '#', which could pass for a prompt or a heading.
    if (at == lines.size() || lines[at].text.starts_with(kPerfHeader) ||
        (StartsSection(lines[at].text) && !lines[at].text.starts_with('#'))) {
      state.Say(lines[0].number, Severity::kUnreadable,
                "perf stat's counters give no time; add its line 'seconds time elapsed'");
      return at;
    }
  }
  if (Contains(lines[at].text, "+-") || lines[0].text.ends_with(" runs):")) {
    const Place place = BeginPerfRun(lines[0], lines[at], state).place;
    const bool program_printed_runs = place.timed && !state.records.empty() &&
                                      state.records.back().source == Source::kProgram &&
                                      state.records.back().place.section == place.section;
    if (!program_printed_runs && !ReadPerfTable(lines.first(at), state)) {
      state.summaries.push_back({lines[0].number, "the output of perf stat -r",
                                 "that of perf stat -r with --table, or of one perf stat a run"});
    }
    return at + 1;
  }

  FoundRun record = BeginPerfRun(lines[0], lines[at], state);
  record.run.wall =
      FieldReader(state, record, record.line).Printed(Before(lines[at].text, kPerfElapsed));
  const auto read_part = [&](std::string_view suffix) -> std::optional<Seconds> {
    const std::size_t next = NextFilled(lines, at);
    if (next == lines.size() || !lines[next].text.ends_with(suffix)) return std::nullopt;
    at = next;
    return FieldReader(state, record, lines[at].number).Printed(Before(lines[at].text, suffix));
  };
  const auto user = read_part(" seconds user");
  SetCpuParts(record.run, user, read_part(" seconds sys"));
  state.Add(std::move(record));
  return at + 1;
}

}  // namespace paste
