// Where a run's CPU time was lost and, only if its figures show it, why.
#pragma once

#include <string>

#include "run/record/record.h"

namespace record {

/// The share of cpus x wall that went to neither work nor a spinning boss's equal share. Leaves out
/// CPUs that the job had no ranks or quota for.
double LostShare(const Run& run);

/// Whether the run has a budget, a wall time, n and cpus, which the functions here need.
inline bool HasLosses(const Run& run) { return run.budget && run.wall && run.n && run.cpus; }

/// The largest loss in plain words or, given a run to set it against, the one that grew most.
std::string LossSentence(const Run& run, const Run* before = nullptr);

}  // namespace record
