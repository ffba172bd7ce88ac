// The Phoronix Test Suite: "pts/build-llvm-1.5.0", a list of trials, "Average: 611.134 Seconds".
#include <fmt/format.h>

#include <utility>
#include <vector>

#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {
namespace {

bool NamesTestProfile(std::string_view line) {
  const std::string_view profile = Before(line, " [");
  return IsAnyOf(Before(profile, "/"), {"pts", "system", "local", "git"}) &&
         !Contains(profile, " ") && Contains(profile, "-") && IsDigit(profile.back());
}

/// The screen does not say which way is better, but the unit mostly does.
std::optional<record::Better> DirectionOf(std::string_view unit) {
  const std::string lower = Replaced(Lower(unit), " per ", "/");
  const Words over = Split(std::string_view(lower).substr(Before(lower, "/").size()), "/ ");
  const Words under = Split(Before(lower, "/"), " (,");
  const bool is_per_day = !over.empty() && over[0] == "day";
  if (!is_per_day && ((!under.empty() && (ParseUnit(under[0]) || under[0] == "days")) ||
                      Mentions(lower, {"latency", "clocks", "cycles"}))) {
    return record::Better::kLower;
  }
  if (is_per_day || (!over.empty() && ParseUnit(over[0])) || lower.ends_with("flops") ||
      Mentions(lower, {"mips", "fps", "tps", "iops", "score", "points"})) {
    return record::Better::kHigher;
  }
  return std::nullopt;
}

struct PhoronixTrial {
  const Line* line;
  std::string_view figure;
};

void AddTrial(const PhoronixTrial& trial, const record::Workload& workload, std::string_view unit,
              ReadState& state) {
  FoundRun record = state.Begin(*trial.line, Source::kListing);
  SetTool(record, workload.name, "");
  record.run.workload = workload;
  FieldReader figures(state, record, record.line);
  auto better = DirectionOf(unit);
  if (!better && state.options.unit == Unit::kRate) better = record::Better::kHigher;
  // Latencies come in "ms" or "us"; the length of a run has its unit spelled out.
  if (IsAnyOf(Lower(unit), {"seconds", "sec", "minutes", "milliseconds"})) {
    record.run.wall = figures.Typed(trial.figure, ParseUnit(unit));
  } else if (better) {
    figures.AddMetric(trial.figure, unit, *better);
  } else {
    state.Refuse(record, record.line,
                 fmt::format("it is not known whether more {} is better; if so, give --unit rate, "
                             "and if not, CSV with the columns metric and better",
                             Excerpt(unit)));
  }
  state.Add(std::move(record));
}

}  // namespace

std::size_t ReadPhoronix(Lines lines, ReadState& state) {
  // The test's title stands above its profile.
  const std::size_t start = lines[0].text.ends_with(':') ? NextFilled(lines, 0) : 0;
  if (start == lines.size() || !NamesTestProfile(lines[start].text) ||
      (start > 0 && (StartsSection(lines[0].text) || !HasDigit(lines[0].text)))) {
    return 0;
  }
  const std::string_view profile = Before(lines[start].text, " ");
  const std::string_view options =
      Trim(std::string_view(lines[start].text).substr(profile.size()), " []");
  record::Workload workload{.name = BoundedLabel(profile), .id = DistinctLabel(options)};
  std::vector<PhoronixTrial> trials;
  int started = 0;
  std::size_t used = 0;
  std::size_t at = start;
  while ((at = NextFilled(lines, at)) < lines.size()) {
    const std::string_view text = lines[at].text;
    if (StartsSection(text) || NamesTestProfile(text)) break;
    const std::size_t next = NextFilled(lines, at);
    if (const auto average = After(text, "Average:")) {
      const std::string_view figure = Before(*average, " ");
      if (trials.empty() && started == 1) trials.push_back({&lines[at], figure});
      if (trials.empty()) {
        state.summaries.push_back({lines[at].number, "this average of the Phoronix Test Suite",
                                   "the list of trials that it prints above it"});
      }
      for (const PhoronixTrial& trial : std::exchange(trials, {})) {
        AddTrial(trial, workload, Trim(average->substr(figure.size())), state);
      }
      used = at + 1;
    } else if (ParseQuantity(text)) {
      trials.push_back({&lines[at], text});
    } else if (text.ends_with(':') && next < lines.size() && ParseQuantity(lines[next].text)) {
      // One test can give several results, each under its own description.
      if (text != "Test Results:") workload.id = DistinctLabel(Trim(text, ":"));
    } else if (After(text, "Deviation:") || After(text, "Samples:")) {
      if (used > 0) used = at + 1;
    } else if (used > 0) {
      break;
    } else if (After(text, "Started Run ")) {
      ++started;
    }
  }
  if (used > 0) return used;
  state.Say(lines[start].number, Severity::kUnreadable,
            "this test has no line 'Average:', which states its unit; it failed, or was cut short");
  return at;
}

}  // namespace paste
