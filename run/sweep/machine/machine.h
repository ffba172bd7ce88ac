#pragma once

#include <optional>

#include "run/host/kernel.h"
#include "run/sweep/plan/counts.h"

namespace sweep {

/// The machine as the sweep found it at its start.
struct Machine {
  explicit Machine(host::Kernel& running_kernel);

  CpuCounts counts() const {
    const auto count = static_cast<int>(cpus.count());
    return {.cores = host.cores.value_or(count), .cpus = count};
  }

  host::Kernel& kernel;
  host::CpuSet cpus;
  std::optional<double> quota;
  host::SchedulerIdentity scheduler;
  record::Host host;
};

}  // namespace sweep
