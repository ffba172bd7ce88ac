// stress-ng --metrics: a row for each stressor, under "stress-ng: metrc: [311]" or "info:".
#include <utility>
#include <vector>

#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {
namespace {

// A stressor's name, then bogo ops, real, user and system time, and the two rates.
constexpr std::size_t kStressorWords = 7;

struct StressLine {
  std::string_view pid;
  std::string_view text;
};

std::optional<StressLine> ParseStressLine(std::string_view line) {
  const std::size_t open = line.find('[');
  const std::size_t close = line.find(']');
  if (!line.starts_with("stress-ng: ") || close == std::string_view::npos || open > close)
    return {};
  return StressLine{line.substr(open, close - open), Trim(line.substr(close + 1))};
}

}  // namespace

std::size_t ReadStressNg(Lines lines, ReadState& state) {
  const auto first = ParseStressLine(lines[0].text);
  if (!first) return 0;
  std::vector<std::pair<const Line*, Words>> rows;
  std::string hogs;
  bool failed = false;
  bool in_table = true;
  std::size_t at = 0;
  for (; at < lines.size(); ++at) {
    const auto line = ParseStressLine(lines[at].text);
    // Mail wraps these lines, which are wide.
    if (!line && at > 0 && !rows.empty() && rows.back().first == &lines[at - 1] &&
        LooksNumeric(lines[at].text) && rows.back().second.size() < kStressorWords) {
      for (const auto word : Split(lines[at].text)) rows.back().second.push_back(word);
      continue;
    }
    if (!line && !StartsSection(lines[at].text) && at + 1 < lines.size() &&
        ParseStressLine(lines[at + 1].text).value_or(StressLine{}).pid == first->pid &&
        !lines[at].text.ends_with(':')) {
      continue;
    }
    if (!line || line->pid != first->pid) break;
    const Words words = Split(line->text);
    if (const auto dispatched = After(line->text, "dispatching hogs:")) {
      if (!hogs.empty()) break;
      hogs = Replaced(*dispatched, ", ", kTermSeparator);
    }
    failed = failed || line->text.starts_with("unsuccessful run");
    if (line->text.starts_with("stressor ")) in_table = true;
    if (line->text.ends_with(':')) in_table = false;
    if (in_table && words.size() > 2 && IsLetter(words[0][0]) && !words[0].ends_with(':') &&
        LooksNumeric(words[1]) && LooksNumeric(words[2])) {
      rows.emplace_back(&lines[at], words);
    }
  }
  if (rows.empty() && !state.labels.current().place.timed && !hogs.empty()) {
    state.Say(lines[0].number, Severity::kUnreadable,
              "stress-ng printed no metrics here; run it with --metrics-brief");
  }
  for (const auto& [line, words] : rows) {
    FoundRun record = state.Begin(*line, Source::kProgram);
    if (failed) record.run.status = record::Status::kFailed;
    SetTool(record, "stress-ng", hogs);
    record.run.workload.name += " " + BoundedLabel(words[0]);
    if (words.size() < kStressorWords) {
      state.Refuse(record, record.line,
                   "this row of stress-ng is cut short; add its other figures");
    } else {
      FieldReader figures(state, record, record.line);
      record.run.wall = figures.Printed(words[2]);
      const auto user = figures.Printed(words[3]);
      SetCpuParts(record.run, user, figures.Printed(words[4]));
      figures.AddMetric(words[5], "bogo ops/s", record::Better::kHigher);
    }
    state.Add(std::move(record));
  }
  return at;
}

}  // namespace paste
