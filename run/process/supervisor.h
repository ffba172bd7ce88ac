// The supervisor is a process between the sweep and one job. It outlives even a SIGKILL of the
// sweep for long enough to clean up, and Ctrl-Z on the sweep does not stop its clock.
#pragma once

#include <sys/types.h>

#include "run/process/job.h"

namespace process {

/// Call only in a child freshly forked from `sweep`.
JobResult Supervise(const Job& job, pid_t sweep);

}  // namespace process
