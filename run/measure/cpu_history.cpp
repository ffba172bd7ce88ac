#include "run/measure/cpu_history.h"

#include <algorithm>

namespace measure {

void CpuHistory::Add(Clock::time_point now, std::chrono::nanoseconds cpu) {
  if (readings_.size() == kCapacity) {
    for (std::size_t i = 0; i < kCapacity / 2; ++i) readings_[i] = readings_[2 * i];
    readings_.resize(kCapacity / 2);
    interval_ *= 2;
  }
  readings_.push_back({now, cpu});
  due_ = now + interval_;
}

std::chrono::duration<double> CpuHistory::CpuAt(Clock::time_point time) const {
  const auto after = std::ranges::upper_bound(readings_, time, {}, &Reading::at);
  if (after == readings_.begin()) return readings_.front().cpu;
  if (after == readings_.end()) return readings_.back().cpu;
  const Reading& before = *(after - 1);
  const double fraction = std::chrono::duration<double>(time - before.at) / (after->at - before.at);
  return before.cpu + fraction * (after->cpu - before.cpu);
}

CpuShares CpuHistory::Shares(const TimedSpan& span) const {
  CpuShares shares{};
  const Clock::duration window = (span.stop - span.start) / static_cast<int>(shares.size());
  Clock::time_point start = span.start;
  for (double& share : shares) {
    share = (CpuAt(start + window) - CpuAt(start)) / window;
    start += window;
  }
  return shares;
}

}  // namespace measure
