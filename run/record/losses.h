// Where a run's CPU time was lost and, only if its figures show it, why.
#pragma once

#include <string>

#include "run/record/record.h"

namespace record {

/// The share of cpus x wall that went to neither work nor a spinning boss's equal share. Leaves out
/// CPUs that the job had no ranks or quota for. The run needs a budget, a wall time, n and cpus.
double LostShare(const Run& run);

/// The largest loss in plain words, of such a run.
std::string LossSentence(const Run& run);

}  // namespace record
