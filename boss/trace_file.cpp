#include "boss/trace_file.h"

#include <fmt/format.h>

#include <string_view>

namespace boss {
namespace {

using measure::TraceEvent;

double Microseconds(std::chrono::duration<double, std::micro> time) { return time.count(); }

std::string CpuOrNull(std::optional<int> cpu) { return cpu ? std::to_string(*cpu) : "null"; }

class Track {
 public:
  Track(std::ostream& out, std::size_t rank, worker::Clock::time_point origin)
      : out_(out), rank_(rank), origin_(origin), reached_(origin) {
    out_ << fmt::format(
        R"(,{}{{"ph":"M","pid":1,"tid":{},"name":"thread_name","args":{{"name":"rank {}{}"}}}})",
        '\n', Thread(), rank, rank == worker::kBoss ? " (boss)" : "");
  }

  void Add(const TraceEvent& event) {
    SliceUntil(event.start, "wait", "wait");
    const std::string where =
        fmt::format(R"("task":{},"cpu":{})", event.task, CpuOrNull(event.first_cpu));
    if (event.kind == TraceEvent::Kind::kDispatch) {
      SliceUntil(event.end, "dispatch", "dispatch", where);
      return;
    }
    // Viewers colour by name, so a migration shows as a change of colour.
    SliceUntil(event.end, "task", "task on CPU " + CpuOrNull(event.first_cpu),
               fmt::format(R"({},"last_cpu":{},"cpu_time_us":{:.3f})", where,
                           CpuOrNull(event.last_cpu), Microseconds(event.cpu_time)));
  }

  void SliceUntil(worker::Clock::time_point end, std::string_view category, std::string_view name,
                  std::string_view arguments = "") {
    if (end < reached_) return;
    out_ << fmt::format(
        R"(,{}{{"ph":"X","pid":1,"tid":{},"cat":"{}","name":"{}","ts":{:.3f},"dur":{:.3f},)"
        R"("args":{{{}}}}})",
        '\n', Thread(), category, name, Microseconds(reached_ - origin_),
        Microseconds(end - reached_), arguments);
    reached_ = end;
  }

 private:
  // Perfetto takes thread 0 for the idle task.
  std::size_t Thread() const { return rank_ + 1; }

  std::ostream& out_;
  std::size_t rank_;
  worker::Clock::time_point origin_;
  worker::Clock::time_point reached_;
};

}  // namespace

void WriteTrace(std::ostream& out, const worker::Results& results, const worker::TimedSpan& span) {
  out << R"({"displayTimeUnit":"ms","traceEvents":[)" << '\n'
      << R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"reverbmp"}})";
  for (std::size_t rank = 0; rank < results.traces.size(); ++rank) {
    Track track(out, rank, span.start);
    for (const TraceEvent& event : results.traces[rank]) track.Add(event);
    if (results.reports[rank].trace_events_dropped > 0) {
      track.SliceUntil(span.stop, "dropped", "not recorded: the buffer was full");
    } else {
      track.SliceUntil(span.stop, "wait", rank == worker::kBoss ? "wait" : "no tasks left");
    }
  }
  out << "\n]}\n";
}

}  // namespace boss
