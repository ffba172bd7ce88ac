#include "run/measure/clocks.h"

#include <unistd.h>

#include <cstdlib>

#include "run/base/text.h"
#include "run/host/proc_text.h"
#include "run/host/process_clock.h"

namespace measure {
namespace {

void ReadRankCounters(const std::vector<pid_t>& pids, Clocks& clocks) {
  for (const pid_t pid : pids) {
    clocks.counters.push_back(host::ReadCounters(pid).value_or(host::ProcessCounters{}));
  }
}

void ReadWallAndCpu(const std::vector<pid_t>& pids, Clocks& clocks) {
  // Reading our own CPU clock can end our slice. Reading the others' cannot, so they go with the
  // wall clock, and no rank's CPU time falls outside the wall time.
  const pid_t own_pid = getpid();
  clocks.cpu.assign(pids.size(), host::OwnCpuTime());
  clocks.wall = Clock::now();
  for (std::size_t rank = 0; rank < pids.size(); ++rank) {
    if (pids[rank] != own_pid) clocks.cpu[rank] = host::CpuTimeOf(pids[rank]);
  }
}

}  // namespace

std::optional<record::Seconds> MeanLoadCpu() {
  const char* listed = std::getenv(host::kLoadPidsVariable);
  const std::vector<std::string> pids = base::SplitCopy(listed == nullptr ? "" : listed);
  if (pids.empty()) return std::nullopt;
  record::Seconds total{};
  for (const std::string& pid : pids) total += host::CpuTimeOf(std::atoi(pid.c_str()));
  return total / pids.size();
}

Clocks ReadStartClocks(const std::vector<pid_t>& pids, const host::CpuSet& cpus) {
  Clocks clocks{.counters_read = Clock::now()};
  ReadRankCounters(pids, clocks);
  ReadWallAndCpu(pids, clocks);
  clocks.load_cpu = MeanLoadCpu();
  clocks.ticks = host::NativeKernel().Ticks(cpus);
  return clocks;
}

Clocks ReadStopClocks(const std::vector<pid_t>& pids, const host::CpuSet& cpus) {
  Clocks clocks;
  ReadWallAndCpu(pids, clocks);
  clocks.load_cpu = MeanLoadCpu();
  clocks.ticks = host::NativeKernel().Ticks(cpus);
  ReadRankCounters(pids, clocks);
  clocks.counters_read = Clock::now();
  return clocks;
}

}  // namespace measure
