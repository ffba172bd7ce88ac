#include "run/record/record.h"

namespace record {

void FillUnstated(Run& run) {
  if (!run.kind) {
    const bool is_ours = run.workload.name == "reverbmp" && run.workload.argv.empty();
    run.kind = is_ours ? Kind::kReverbmp : Kind::kCommand;
  }
  if (!run.has_boss && run.kind == Kind::kReverbmp) run.has_boss = true;
  if (!run.cpu_of && run.cpu) {
    // With one rank, the boss's time equals the total.
    const bool is_bosses = run.budget || (run.kind == Kind::kReverbmp && !run.workload.id.empty());
    run.cpu_of = is_bosses || run.cpu != run.total_cpu ? CpuOf::kBoss : CpuOf::kAll;
  }
  if (run.metric && run.metrics.empty()) run.metrics = {*run.metric};
  if (!run.metrics.empty()) run.metric = run.metrics.front();
}

}  // namespace record
