// How this job was launched, as seen from inside it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/host/cpu_set.h"
#include "worker/messages.h"

namespace boss {

/// The CPUs that the launcher was allowed, and any beyond them that it pinned a rank to.
host::CpuSet JobCpus(const std::vector<worker::Hello>& ranks);

/// Whether Open MPI gives up the CPU while it polls, which hides the effect under study.
std::optional<bool> MpiYields();

std::string MpiLibrary();

/// Why the ranks that were launched are not one job on one machine.
std::optional<std::string> LaunchFault();

}  // namespace boss
