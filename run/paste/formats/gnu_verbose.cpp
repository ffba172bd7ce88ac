// GNU time -v: one "Name (unit): value" line for each figure.
#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {
namespace {

std::string_view VerboseValue(std::string_view line) {
  const std::size_t colon = line.rfind("): ");
  return colon == std::string_view::npos ? line : line.substr(colon + 3);
}

bool StartsVerboseReport(std::string_view line) {
  return After(line, "User time (seconds):") || After(line, "Elapsed (wall clock) time");
}

/// Whether the counters that follow the times end in an exit status other than 0.
bool ExitedBadly(Lines counters) {
  constexpr std::size_t kMostLines = 40;
  for (const Line& line : counters.first(std::min(counters.size(), kMostLines))) {
    if (const auto status = After(line.text, "Exit status:")) return *status != "0";
    if (StartsVerboseReport(line.text) || StartsSection(line.text)) break;
  }
  return false;
}

}  // namespace

std::size_t ReadGnuVerbose(Lines lines, ReadState& state) {
  if (!StartsVerboseReport(lines[0].text)) return 0;
  FoundRun record = state.Begin(lines[0], Source::kTimeCommand);
  std::size_t used = 0;
  std::size_t at = 0;
  const auto take = [&](std::string_view name) {
    if (at == lines.size() || !After(lines[at].text, name)) return false;
    used = at + 1;
    at = NextFilled(lines, at);
    return true;
  };
  const auto read = [&](std::string_view name) -> std::optional<Seconds> {
    if (!take(name)) return std::nullopt;
    const Line& line = lines[used - 1];
    return FieldReader(state, record, line.number).Printed(VerboseValue(line.text));
  };
  const auto user = read("User time (seconds):");
  SetCpuParts(record.run, user, read("System time (seconds):"));
  take("Percent of CPU");
  record.run.wall = read("Elapsed (wall clock) time");
  if (ExitedBadly(lines.subspan(used))) record.run.status = record::Status::kFailed;
  if (!record.run.wall) {
    state.Refuse(record, record.line,
                 "no 'Elapsed (wall clock) time' follows; paste that line too");
  }
  state.Add(std::move(record));
  return used;
}

}  // namespace paste
