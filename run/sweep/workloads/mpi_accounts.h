// From what was heard of the ranks of a user's program to its record, or to why it has none.
#pragma once

#include "run/sweep/workloads/mpi_listener.h"

namespace sweep {

/// Why there is no budget. `launch_failed` leaves out the causes that a failure would only mimic.
std::optional<std::string> WhyNotMeasured(const HeardFromRanks& heard, bool launch_failed);

/// For ranks that were measured. `run` must hold its cpu_quota. Returns the completed readings.
measure::Readings AddMpiAccounts(const HeardFromRanks& heard, record::Run& run);

}  // namespace sweep
