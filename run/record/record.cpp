#include "run/record/record.h"

#include <algorithm>

namespace record {

void FillUnstated(Run& run) {
  if (!run.kind) {
    const bool is_ours = run.workload.name == "reverbmp" && run.workload.argv.empty();
    run.kind = is_ours ? Kind::kReverbmp : Kind::kCommand;
  }
  if (!run.has_boss && run.kind == Kind::kReverbmp) run.has_boss = true;
  if (!run.imbalance && run.has_boss == false && !run.ranks.empty() && run.budget &&
      run.budget->useful > Seconds(0)) {
    const Seconds most = std::ranges::max_element(run.ranks, {}, &Rank::useful)->useful;
    run.imbalance = std::max(1.0, most * run.ranks.size() / run.budget->useful);
  }
  if (!run.cpu_of && run.cpu) {
    // With one rank, the boss's time equals the total.
    const bool is_bosses = run.budget || (run.kind == Kind::kReverbmp && !run.workload.id.empty());
    run.cpu_of = is_bosses || run.cpu != run.total_cpu ? CpuOf::kBoss : CpuOf::kAll;
  }
  if (run.metric && run.metrics.empty()) run.metrics = {*run.metric};
  if (!run.metrics.empty()) run.metric = run.metrics.front();
}

}  // namespace record
