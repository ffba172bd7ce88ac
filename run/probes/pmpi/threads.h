// The CPU time of a process, inside and outside MPI, over all its threads.
#pragma once

#include <span>

#include "run/probes/pmpi/notice.h"

namespace pmpi {

void EnterMpi(bool polls);
void LeaveMpi();

/// Traces the caller, unless `trace_room` is empty.
void StartReadings(std::span<Stretch> trace_room);
Readings ReadingsSoFar();
std::span<const Stretch> StretchesSoFar();

}  // namespace pmpi
