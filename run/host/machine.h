// The machine as a record describes it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "run/host/kernel.h"

namespace host {

/// `cpus` are those that the job may use. Takes some milliseconds, to load the topology.
record::Host DescribeMachine(const Kernel& kernel, const CpuSet& cpus);

/// The quota, if it holds under `policy` and is below the `cpus` that the mask allows anyway.
/// Without a policy, under the caller's own.
std::optional<double> BindingQuota(const Kernel& kernel, const CpuSet& cpus,
                                   std::optional<record::Policy> policy = std::nullopt);

/// Runs `action`, and then puts the caller's affinity mask back if that has changed.
void KeepingCpus(const std::function<void()>& action);

/// Why `ranks` ranks, each with tables of this size, do not fit in memory.
std::optional<std::string> MemoryShortage(const Kernel& kernel, int ranks,
                                          std::int64_t table_bytes);

}  // namespace host
