#include "run/measure/wait_histogram.h"

#include <algorithm>
#include <cmath>

namespace measure {

void WaitHistogram::Add(std::chrono::nanoseconds wait) {
  const double doublings = std::log2(std::max(1.0, static_cast<double>(wait.count())));
  ++counts_[std::min(static_cast<std::size_t>(doublings * kBucketsPerDoubling),
                     counts_.size() - 1)];
  ++total_;
  longest_ = std::max(longest_, wait);
}

void WaitHistogram::Merge(const WaitHistogram& other) {
  for (std::size_t i = 0; i < counts_.size(); ++i) counts_[i] += other.counts_[i];
  total_ += other.total_;
  longest_ = std::max(longest_, other.longest_);
}

record::Seconds WaitHistogram::Percentile(std::uint64_t percent) const {
  std::size_t bucket = 0;
  for (std::uint64_t seen = counts_[0]; seen * 100 < total_ * percent;) seen += counts_[++bucket];
  const std::chrono::duration<double, std::nano> middle(
      std::exp2((static_cast<double>(bucket) + 0.5) / kBucketsPerDoubling));
  return std::min<record::Seconds>(middle, longest_);
}

std::optional<record::ReplyWait> WaitHistogram::Summary() const {
  if (total_ == 0) return std::nullopt;
  return record::ReplyWait{.median = Percentile(50), .p99 = Percentile(99), .longest = longest_};
}

}  // namespace measure
