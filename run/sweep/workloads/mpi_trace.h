// --trace for the user's own MPI program.
#pragma once

#include "run/process/job.h"
#include "run/sweep/workloads/mpi_listener.h"

namespace sweep {

/// Adds to a job of mpirun, before its program, what makes each rank keep a trace.
void AskForTraces(int ranks, process::Job& job);

/// Trace Event JSON. Warns of what it lacks.
std::string MpiTrace(const std::string& program, const measure::Readings& readings,
                     const HeardFromRanks& heard, const process::JobResult& result);

}  // namespace sweep
