// sysbench, whose figures are spread over a page of other output.
#include <cmath>
#include <utility>

#include "run/paste/formats/readers.h"
#include "run/paste/rules/unread_lines.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {
namespace {

// In the order printed.
enum class SysbenchField { kThreads, kRate, kReads, kWrites, kSyncs, kEventRate, kTime, kEvents };

struct SysbenchKey {
  std::string_view text;
  SysbenchField field;
  std::string_view metric;
};

constexpr SysbenchKey kSysbenchKeys[] = {
    {"Number of threads:", SysbenchField::kThreads},
    {"events per second:", SysbenchField::kRate, "events/s"},
    {"transactions:", SysbenchField::kRate, "transactions/s"},
    {"Total operations:", SysbenchField::kRate, "operations/s"},
    {"read: IOPS=", SysbenchField::kReads},
    {"write: IOPS=", SysbenchField::kWrites},
    {"fsync: IOPS=", SysbenchField::kSyncs},
    {"events/s (eps):", SysbenchField::kEventRate, "events/s"},
    {"total time:", SysbenchField::kTime},
    {"time elapsed:", SysbenchField::kTime},
    {"total number of events:", SysbenchField::kEvents}};

struct SysbenchLine {
  SysbenchKey key;
  std::string_view value;
  std::size_t index;
};

std::optional<SysbenchLine> ParseSysbenchLine(Lines lines, std::size_t at) {
  const std::string_view text = lines[at].text;
  for (const SysbenchKey& key : kSysbenchKeys) {
    if (!text.starts_with(key.text)) continue;
    std::string_view value = Trim(text.substr(key.text.size()));
    if (!LooksNumeric(value)) break;
    if (key.text.ends_with('=')) {
      if (Contains(value, "BW=")) break;  // That is fio.
      value = Before(value, " ");
    }
    // "transactions: 9000 (150.02 per sec.)" is a count and then the rate.
    if (key.field == SysbenchField::kRate && key.metric != "events/s") {
      if (!Contains(value, "(")) break;
      value = Before(Trim(value.substr(value.find('(') + 1)), " ");
    }
    return SysbenchLine{key, value, at};
  }
  return std::nullopt;
}

std::vector<SysbenchLine> GatherSysbench(Lines lines) {
  std::vector<SysbenchLine> found;
  // The opening lines must not pass for a writer's titles.
  std::size_t start = 0;
  for (const std::string_view opening : {"sysbench ", "Running the test with following options:"}) {
    if (start < lines.size() && lines[start].text.starts_with(opening) &&
        (opening.ends_with(':') || Contains(lines[0].text, "(using "))) {
      start = NextFilled(lines, start);
    }
  }
  for (std::size_t at = start; at < lines.size(); ++at) {
    if (const auto line = ParseSysbenchLine(lines, at)) {
      if (!found.empty() && line->key.field <= found.back().key.field) break;
      found.push_back(*line);
    } else if (found.empty() || StartsSection(lines[at].text) || LooksLikeTiming(lines[at].text)) {
      break;
    }
  }
  return found;
}

/// The latencies and the fairness follow the figures, under titles that are not the writer's.
std::size_t EndOfSysbench(Lines lines, std::size_t last) {
  for (std::size_t next = 0; (next = NextFilled(lines, last)) < lines.size(); last = next) {
    const std::string_view name = Before(Before(lines[next].text, ":"), " (");
    if (!Contains(lines[next].text, ":") ||
        !(IsAnyOf(name, {"Latency", "min", "avg", "max", "sum", "Threads fairness", "events",
                         "execution time", "response time", "per-request statistics",
                         "total time taken by event execution"}) ||
          name.ends_with(" percentile"))) {
      break;
    }
  }
  return last + 1;
}

}  // namespace

std::size_t ReadSysbench(Lines lines, ReadState& state) {
  const std::vector<SysbenchLine> found = GatherSysbench(lines);
  // Many programs print a number of threads.
  if (found.empty() || found.back().key.field == SysbenchField::kThreads) return 0;

  FoundRun record = state.Begin(lines[found.front().index], Source::kProgram);
  record::Run& run = record.run;
  run.workload.name = "sysbench";
  for (const auto& [key, value, index] : found) {
    FieldReader figures(state, record, lines[index].number);
    if (key.field == SysbenchField::kThreads) {
      run.n = ParseWhole(value) > 0 ? ParseWhole(value) : std::nullopt;
    } else if (key.field == SysbenchField::kRate) {
      figures.SetRate(value, key.metric);
    } else if (key.text.ends_with('=')) {
      // 1.1's fileio prints no events, but 1.0's are these three kinds of operation.
      if (!run.metric) run.metric = record::Metric{.name = "events/s"};
      run.metric->value += figures.Number(value).value_or(0);
    } else if (key.field == SysbenchField::kEventRate) {
      if (!run.metric) figures.SetRate(value, key.metric);
    } else if (key.field == SysbenchField::kTime) {
      run.wall = figures.Printed(value);
    } else if (!run.metric && run.wall) {
      figures.SetRate(value, "events/s");
      if (run.metric) run.metric->value /= run.wall->count();
    }
  }
  if (!run.metric || !std::isnormal(run.metric->value) || run.metric->value < 0) {
    state.Refuse(record, lines[found.back().index].number,
                 "this gives no rate; paste sysbench's 'total time' above zero with its 'total "
                 "number of events'");
  }
  state.Add(std::move(record));
  return EndOfSysbench(lines, found.back().index);
}

}  // namespace paste
