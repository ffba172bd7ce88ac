// What a perfectly fair scheduler would have done with a run.
#pragma once

#include <optional>
#include <vector>

#include "run/record/record.h"

namespace record {

/// Below this, the last few tasks decide the wall time under any scheduler.
inline constexpr int kEnoughTasksPerWorker = 100;

struct Contention {
  int ranks = 1;
  int cpus = 1;
  std::optional<double> quota;  ///< In CPUs.
  bool boss_spins = true;
  bool has_boss = true;
  int more_threads = 0;  ///< That compute, beyond one for each worker.
};

double UsableCpus(const Contention& contention);

/// The threads that do the work, and those and a spinning boss.
int Computing(const Contention& contention);
int Competing(const Contention& contention);

/// Empty unless the run states its n and cpus. A boss counts as spinning unless the run says not.
std::optional<Contention> ContentionOf(const Run& run);

/// The wall time for `useful` CPU seconds of tasks under equal shares, in slices that cost nothing.
Seconds IdealWall(Seconds useful, const Contention& contention);

/// The ranks that want a whole CPU throughout: all but a boss that sleeps or yields.
std::vector<Rank> CompetingRanks(const Run& run);

}  // namespace record
