#include "run/paste/rules/skew.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace paste {
namespace {

/// top cuts long names short, and "cg.A" is the program cg.A.x.
bool IsProgramOf(std::string_view process, std::string_view workload) {
  constexpr std::size_t kShortestCut = 7;
  workload = Before(workload, " ");
  return process == workload || (process.size() >= kShortestCut && workload.starts_with(process)) ||
         (process.starts_with(workload) && Contains(".-", process.substr(workload.size(), 1)));
}

void SetSkew(const ProcessTable& table, FoundRun& record, ReadState& state) {
  // Below this many of top's last digit, rounding alone would show as a skew of 5%.
  constexpr int kLeastTicks = 20;
  record::Run& run = record.run;
  std::string_view program = run.workload.name;
  std::vector<record::Process> job;
  for (const ProcessTable::Row& row : table.rows) {
    if (!row.competes) continue;
    if (program.empty()) program = row.process.name;  // top puts the busiest first.
    if (IsProgramOf(row.process.name, program)) job.push_back(row.process);
  }
  const auto say = [&](const std::string& text) { state.Say(table.line, Severity::kNote, text); };
  if (job.size() < 2) {
    return say(fmt::format("this table gives no skew: it has no two busy processes named {}",
                           Excerpt(program)));
  }
  Seconds least = Seconds::max();
  Seconds most{};
  Seconds mean{};
  for (const record::Process& process : job) {
    least = std::min(least, process.cpu);
    most = std::max(most, process.cpu);
    mean += process.cpu / job.size();
  }
  if (mean < kLeastTicks * table.resolution) {
    return say("this table gives no skew: its times are too short; take it later in the run");
  }
  if (run.n && std::ssize(job) < *run.n) {
    state.Say(
        table.line, Severity::kWarning,
        fmt::format("the skew of the run at line {} is among the {} processes shown, of n = {}",
                    record.line, job.size(), *run.n));
  }
  run.skew = (most - least) / mean;
  run.processes = std::move(job);
}

}  // namespace

void AttachProcessTables(ReadState& state) {
  std::set<const FoundRun*> served_from_above;
  FoundRun* above = nullptr;
  auto below = state.records.begin();
  for (const ProcessTable& table : state.process_tables) {
    for (; below != state.records.end() && (below->line < table.line || below->dropped); ++below) {
      if (!below->dropped) above = &*below;
    }
    const bool has_below =
        below != state.records.end() && IsAnyOf(table.scheduler, {"", below->run.scheduler});
    const bool belongs_above = above != nullptr && above->place.section == table.section;
    if (belongs_above && !(has_below && served_from_above.contains(above))) {
      SetSkew(table, *above, state);
    } else if (has_below) {
      served_from_above.insert(&*below);
      SetSkew(table, *below, state);
    } else {
      state.Say(table.line, Severity::kNote, "this table gives no skew: no run goes with it");
    }
  }
}

}  // namespace paste
