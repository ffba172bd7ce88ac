// hackbench, "Time: 4.812", and its relative perf bench, "Total time: 0.071 [sec]".
#include <fmt/format.h>

#include <algorithm>

#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {
namespace {

/// Whether a record whose opening lines were cut off goes on from the one above.
const FoundRun* RecordAbove(const ReadState& state, std::string_view workload) {
  if (state.records.empty()) return nullptr;
  const FoundRun& last = state.records.back();
  const bool goes_on = last.run.workload.name.starts_with(workload) &&
                       last.place.section == state.labels.current().place.section;
  return goes_on ? &last : nullptr;
}

/// What a line says of the work, as one term for each number: "12 groups", "3000 messages".
void AddSettings(std::string_view line, Strings& settings) {
  const Words words = Split(line, " #()=.");
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (IsAnyOf(words[i], {"threaded", "threads"})) settings.emplace_back("threads");
    if (IsDigit(words[i][0]) && i + 1 < words.size()) {
      settings.push_back(fmt::format("{} {}", words[i], words[i + 1]));
    }
  }
}

}  // namespace

std::size_t ReadHackbench(Lines lines, ReadState& state) {
  constexpr std::size_t kMostOpeningLines = 5;
  const std::string& first = lines[0].text;
  const bool opens = (first.starts_with("Running in ") && Contains(first, " mode with ")) ||
                     (first.starts_with("Running with ") && Contains(first, "(== ")) ||
                     first.starts_with("Each sender will pass ");
  if (!opens && !first.starts_with("Time: ")) return 0;
  const FoundRun* above = RecordAbove(state, "hackbench");
  if (!opens && above == nullptr && state.labels.current().workload != "hackbench") return 0;
  Strings settings;
  for (std::size_t at = 0; at < std::min(lines.size(), kMostOpeningLines); ++at) {
    if (StartsSection(lines[at].text)) break;
    const auto time = After(lines[at].text, "Time:");
    if (!time) {
      AddSettings(lines[at].text, settings);
      continue;
    }
    FoundRun record = state.Begin(lines[at], Source::kProgram);
    SetTool(record, "hackbench",
            !opens && above != nullptr ? above->call : Join(settings, kTermSeparator));
    record.run.wall = FieldReader(state, record, record.line).Printed(Before(*time, " ("));
    state.Add(std::move(record));
    return at + 1;
  }
  return 0;
}

std::size_t ReadPerfBench(Lines lines, ReadState& state) {
  constexpr std::size_t kMostOpeningLines = 6;
  std::string benchmark;
  Strings settings;
  std::size_t at = 0;
  if (const auto rest = After(lines[0].text, "# Running "); rest && Contains(*rest, " benchmark")) {
    benchmark = BoundedLabel(Trim(Before(*rest, " "), "'"));
    do {
      at = NextFilled(lines, at);
      if (at < lines.size() && lines[at].text.starts_with('#'))
        AddSettings(lines[at].text, settings);
    } while (at < std::min(lines.size(), kMostOpeningLines) && lines[at].text.starts_with('#'));
  }
  if (at == lines.size() || !lines[at].text.ends_with("[sec]")) return 0;
  const auto time = After(Before(lines[at].text, "[sec]"), "Total time:");
  if (!time) return 0;

  FoundRun record = state.Begin(lines[at], Source::kProgram);
  if (benchmark.empty() && Contains(record.call, "bench\nsched\n")) {
    benchmark = Contains(record.call, "\nmessaging") ? "sched/messaging" : "sched/pipe";
  }
  if (const FoundRun* above = RecordAbove(state, "perf bench");
      above != nullptr && benchmark.empty()) {
    record.run.workload = above->run.workload;
    record.call = above->call;
  } else {
    SetTool(record, "perf", Join(settings, kTermSeparator));
    record.run.workload.name = Trim("perf bench " + benchmark);
  }
  record.run.wall = FieldReader(state, record, record.line).Printed(*time);
  state.Add(std::move(record));
  // The rates below only restate the time.
  for (std::size_t next = 0; (next = NextFilled(lines, at)) < lines.size(); at = next) {
    if (!lines[next].text.ends_with(" usecs/op") && !lines[next].text.ends_with(" ops/sec")) break;
  }
  return at + 1;
}

}  // namespace paste
