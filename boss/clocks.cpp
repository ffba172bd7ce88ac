#include "boss/clocks.h"

#include <cstdlib>

#include "run/base/text.h"
#include "run/host/proc_text.h"
#include "run/host/process_clock.h"

namespace boss {
namespace {

void ReadRankCounters(const std::vector<worker::Hello>& ranks, Clocks& clocks) {
  for (const worker::Hello& rank : ranks) {
    clocks.counters.push_back(host::ReadCounters(rank.pid).value_or(host::ProcessCounters{}));
  }
}

void ReadWallAndCpu(const std::vector<worker::Hello>& ranks, Clocks& clocks) {
  // Reading our own CPU clock can end our slice. Reading the others' cannot, so they go with the
  // wall clock, and no rank's CPU time falls outside the wall time.
  clocks.cpu.resize(ranks.size());
  clocks.cpu[worker::kBoss] = host::OwnCpuTime();
  clocks.wall = worker::Clock::now();
  for (std::size_t rank = 1; rank < ranks.size(); ++rank) {
    clocks.cpu[rank] = host::CpuTimeOf(ranks[rank].pid);
  }
}

/// The sweep's own readings would take in MPI's start-up, when the load has the CPUs to itself.
std::optional<record::Seconds> MeanLoadCpu() {
  const char* listed = std::getenv(host::kLoadPidsVariable);
  const std::vector<std::string> pids = base::SplitCopy(listed == nullptr ? "" : listed);
  if (pids.empty()) return std::nullopt;
  record::Seconds total{};
  for (const std::string& pid : pids) total += host::CpuTimeOf(std::atoi(pid.c_str()));
  return total / pids.size();
}

}  // namespace

Clocks ReadStartClocks(const std::vector<worker::Hello>& ranks, const host::CpuSet& cpus) {
  Clocks clocks{.counters_read = worker::Clock::now()};
  ReadRankCounters(ranks, clocks);
  ReadWallAndCpu(ranks, clocks);
  clocks.load_cpu = MeanLoadCpu();
  clocks.ticks = host::NativeKernel().Ticks(cpus);
  return clocks;
}

Clocks ReadStopClocks(const std::vector<worker::Hello>& ranks, const host::CpuSet& cpus) {
  Clocks clocks;
  ReadWallAndCpu(ranks, clocks);
  clocks.load_cpu = MeanLoadCpu();
  clocks.ticks = host::NativeKernel().Ticks(cpus);
  ReadRankCounters(ranks, clocks);
  clocks.counters_read = worker::Clock::now();
  return clocks;
}

}  // namespace boss
