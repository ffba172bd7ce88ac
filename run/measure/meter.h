// What a rank measures about itself while the clocks run.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "run/measure/cpu_history.h"
#include "run/measure/trace_buffer.h"
#include "run/measure/wait_histogram.h"

namespace measure {

struct TaskTotals {
  std::int64_t count = 0;
  std::chrono::nanoseconds cpu{};
  std::optional<std::chrono::nanoseconds> cpu_clock_after_last;
};

class Meter {
 public:
  explicit Meter(const TraceCapacity& trace_capacity = {}) : trace_(trace_capacity) {}

  void BeginTask(std::uint64_t task);
  void EndTask();

  /// The boss has been handing out `task` since `start`.
  void NoteDispatch(std::uint64_t task, Clock::time_point start);

  void NoteReplyWait(Clock::duration wait) { reply_waits_.Add(wait); }

  /// Adds to the CPU history if a reading is due, and to the trace. Cheap enough for any loop.
  void Poll();
  void ReadCpuClock();

  const TaskTotals& tasks() const { return tasks_; }
  const WaitHistogram& reply_waits() const { return reply_waits_; }
  const CpuHistory& history() const { return history_; }
  const TraceBuffer& trace() const { return trace_; }

 private:
  TraceEvent current_;
  std::chrono::nanoseconds cpu_clock_before_{};
  TaskTotals tasks_;
  WaitHistogram reply_waits_;
  CpuHistory history_;
  TraceBuffer trace_;
};

}  // namespace measure
