// What one rank notes for a trace, in a fixed space.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "run/measure/clock.h"

namespace measure {

// Over all ranks: about 70 MiB in memory. What comes later is dropped, and the trace says so.
inline constexpr std::size_t kMaxTraceEvents = 1'000'000;
inline constexpr std::size_t kMaxTraceStays = 200'000;

/// The gaps between a rank's events are its waits.
struct TraceEvent {
  enum class Kind { kTask, kDispatch, kComputing };  ///< kComputing has no task.

  Kind kind = Kind::kTask;
  int moves = 0;  ///< To another CPU, as far as they were seen.
  std::uint64_t task = 0;
  Clock::time_point start;
  Clock::time_point end;
  std::chrono::nanoseconds cpu_time{};
  std::optional<int> first_cpu;
  std::optional<int> last_cpu;
};

/// A time in which every look found a rank on one CPU. A visit elsewhere between looks is missed.
struct Stay {
  int cpu = 0;
  Clock::time_point first_seen;
  Clock::time_point last_seen;
  Clock::duration longest_unseen{};
};

struct RankTrace {
  std::vector<TraceEvent> events;
  std::vector<Stay> stays;
  std::uint64_t events_dropped = 0;
  bool stays_dropped = false;
};

struct TraceCapacity {
  std::size_t events = 0;  ///< 0 turns tracing off.
  std::size_t stays = 0;
};

class TraceBuffer {
 public:
  explicit TraceBuffer(const TraceCapacity& capacity) : capacity_(capacity) {
    trace_.events.reserve(capacity.events);
    trace_.stays.reserve(capacity.stays);
  }

  bool enabled() const { return capacity_.events > 0; }

  /// Sets the event's `moves` to those seen since it began.
  void Add(TraceEvent event) {
    if (trace_.events.size() == capacity_.events) {
      ++trace_.events_dropped;
      return;
    }
    // The first stay began with no move.
    for (std::size_t i = trace_.stays.size(); i > 1; --i, ++event.moves) {
      if (trace_.stays[i - 1].first_seen <= event.start) break;
    }
    trace_.events.push_back(event);
  }

  /// The rank was on `cpu` at `now`. The more often it says so, the truer the CPUs' tracks.
  void See(Clock::time_point now, std::optional<int> cpu) {
    if (!cpu || trace_.stays_dropped) return;
    if (!trace_.stays.empty() && trace_.stays.back().cpu == *cpu) {
      Stay& stay = trace_.stays.back();
      stay.longest_unseen = std::max(stay.longest_unseen, now - stay.last_seen);
      stay.last_seen = now;
    } else if (trace_.stays.size() < capacity_.stays) {
      trace_.stays.push_back({.cpu = *cpu, .first_seen = now, .last_seen = now});
    } else {
      trace_.stays_dropped = true;
    }
  }

  const RankTrace& contents() const { return trace_; }

 private:
  TraceCapacity capacity_;
  RankTrace trace_;
};

}  // namespace measure
