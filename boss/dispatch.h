// The boss's part of the timed run.
#pragma once

#include "run/record/record.h"
#include "worker/rank.h"

namespace boss {

/// Returns as soon as the boss holds the last result. A boss with no workers computes alone.
void DispatchAll(worker::Participant& own, record::Dispatch dispatch, record::Wait wait);

/// Until this, the workers poll for more.
void StopWorkers();

}  // namespace boss
