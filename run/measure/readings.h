// The raw readings of a job of ranks, whatever program it runs and whoever took them.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "run/host/cpu_set.h"
#include "run/host/scheduling.h"
#include "run/measure/clocks.h"
#include "run/measure/cpu_history.h"
#include "run/measure/wait_histogram.h"

namespace measure {

/// One rank's account of the run. Plain data, so that it can be sent or stored as bytes.
struct RankReadings {
  pid_t pid = 0;
  host::CpuSet allowed_cpus;
  host::Scheduling scheduling;
  std::chrono::nanoseconds useful{};  ///< CPU time spent computing.
  /// Its CPU clock when it last stopped computing; empty if it never computed.
  std::optional<std::chrono::nanoseconds> cpu_clock_after_work;
  std::int64_t tasks = 0;
  WaitHistogram reply_waits;
  CpuShares cpu_shares{};
  std::optional<std::int64_t> max_rss_bytes;
};

struct Readings {
  Clocks start;
  Clocks stop;
  std::vector<RankReadings> ranks;
  host::CpuSet cpus;        ///< The job's, with any that no rank is pinned to.
  std::optional<int> boss;  ///< Its rank.
  /// Whether the CPU time after a rank's last work is `tail`. Otherwise it is `waiting`.
  bool has_tail = true;
};

}  // namespace measure
