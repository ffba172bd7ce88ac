// The boss's part of the timed run.
#pragma once

#include "run/record/record.h"
#include "worker/rank.h"

namespace boss {

/// Hands out the tasks of `run` in its modes, and returns as soon as the boss holds the last
/// result. A boss with no workers computes alone.
void DispatchAll(worker::Participant& own, const record::Run& run);

/// Until this, the workers poll for more.
void StopWorkers();

}  // namespace boss
