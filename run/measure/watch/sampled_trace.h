#pragma once

#include <map>
#include <string>
#include <utility>

#include "run/measure/watch/crowding.h"

namespace measure {

/// A Trace Event file from samples: a track for each CPU, which names the threads that were
/// runnable on it, and a track for each thread, which names its CPU.
class SampledTrace {
 public:
  static constexpr std::size_t kMostBytes = std::size_t{32} << 20;

  explicit SampledTrace(const host::CpuSet& cpus);

  void Add(record::Seconds now, const RunQueues& job);

  /// Call it once, when the job has ended.
  std::string Close(record::Seconds end);

 private:
  using Track = std::pair<int, int>;  ///< The format's pid and tid. The CPUs have pid 0.
  struct Stretch {
    std::string label;
    std::string track_name;
    record::Seconds since{};
  };

  void Name(const char* what, Track track, const std::string& name);

  std::map<Track, Stretch> open_;
  std::string events_;
  bool full_ = false;
};

}  // namespace measure
