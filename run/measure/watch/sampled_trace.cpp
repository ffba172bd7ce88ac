#include "run/measure/watch/sampled_trace.h"

#include <fmt/format.h>

#include "run/base/text.h"

namespace measure {
namespace {

std::string InJsonQuotes(const std::string& text) {
  return '"' + base::Replaced(base::Replaced(base::ToAscii(text), "\\", "\\\\"), "\"", "\\\"") +
         '"';
}

std::string TitleOf(const RunnableThread& one) {
  return fmt::format("{} {}", one.process->name, one.thread->id);
}

std::int64_t WholeMicroseconds(record::Seconds time) {
  return std::chrono::round<std::chrono::microseconds>(time).count();
}

}  // namespace

SampledTrace::SampledTrace(const host::CpuSet& cpus) {
  Name("process_name", {0, 0}, "CPUs");
  for (int cpu = 0; std::cmp_less(cpu, cpus.size()); ++cpu) {
    if (cpus[cpu]) Name("thread_name", {0, cpu + 1}, fmt::format("CPU {}", cpu));
  }
}

void SampledTrace::Name(const char* what, Track track, const std::string& name) {
  events_ += fmt::format(R"({}{{"ph":"M","name":"{}","pid":{},"tid":{},"args":{{"name":{}}}}})",
                         events_.empty() ? "" : ",\n", what, track.first, track.second,
                         InJsonQuotes(name));
}

void SampledTrace::Add(record::Seconds now, const RunQueues& job) {
  if (full_) return;
  std::map<Track, Stretch> next;
  for (const auto& [cpu, threads] : job) {
    base::Strings titles;
    for (const RunnableThread& one : threads) {
      titles.push_back(TitleOf(one));
      next[{one.process->pid, one.thread->id}] = {fmt::format("CPU {}", cpu), titles.back(), now};
    }
    // Viewers take tid 0 for the kernel's idle thread.
    next[{0, cpu + 1}] = {base::Listed(titles), "", now};
  }
  for (const auto& [track, stretch] : open_) {
    if (const auto same = next.find(track);
        same != next.end() && same->second.label == stretch.label) {
      same->second.since = stretch.since;
      continue;
    }
    if (!stretch.track_name.empty()) Name("thread_name", track, stretch.track_name);
    const std::int64_t start = WholeMicroseconds(stretch.since);
    events_ += fmt::format(
        ",\n"
        R"({{"ph":"X","name":{},"pid":{},"tid":{},"ts":{},"dur":{}}})",
        InJsonQuotes(stretch.label), track.first, track.second, start,
        WholeMicroseconds(now) - start);
  }
  open_ = std::move(next);
  full_ = events_.size() > kMostBytes;
  if (full_)
    Name("process_name", {0, 0}, fmt::format("CPUs (the trace was full at {:.0f} s)", now.count()));
}

std::string SampledTrace::Close(record::Seconds end) {
  Add(end, {});
  return "{\"traceEvents\":[\n" + events_ + "\n]}\n";
}

}  // namespace measure
