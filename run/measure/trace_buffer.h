#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "run/measure/clock.h"

namespace measure {

/// Over all ranks: about 60 MiB in memory. Later events are counted and dropped.
inline constexpr std::size_t kMaxTraceEvents = 1'000'000;

/// The gaps between a rank's events are its waits.
struct TraceEvent {
  enum class Kind { kTask, kDispatch };

  Kind kind = Kind::kTask;
  std::uint64_t task = 0;
  Clock::time_point start;
  Clock::time_point end;
  std::chrono::nanoseconds cpu_time{};
  std::optional<int> first_cpu;
  std::optional<int> last_cpu;
};

class TraceBuffer {
 public:
  /// A capacity of 0 turns tracing off.
  explicit TraceBuffer(std::size_t capacity) : capacity_(capacity) { events_.reserve(capacity); }

  bool enabled() const { return capacity_ > 0; }

  void Add(const TraceEvent& event) {
    if (events_.size() < capacity_) {
      events_.push_back(event);
    } else {
      ++dropped_;
    }
  }

  const std::vector<TraceEvent>& events() const { return events_; }
  std::uint64_t dropped() const { return dropped_; }

 private:
  std::size_t capacity_;
  std::vector<TraceEvent> events_;
  std::uint64_t dropped_ = 0;
};

}  // namespace measure
