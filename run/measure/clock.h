#pragma once

#include <chrono>

namespace measure {

/// Shared by all processes of a machine, so one rank can use another's readings.
using Clock = std::chrono::steady_clock;

/// When a run's wall clock started and stopped.
struct TimedSpan {
  Clock::time_point start;
  Clock::time_point stop;
};

}  // namespace measure
