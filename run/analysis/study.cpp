#include "run/analysis/study.h"

#include <algorithm>
#include <set>

#include "run/record/fairness.h"

namespace analysis {
namespace {

std::optional<double> InSeconds(std::optional<record::Seconds> time) {
  return time ? std::optional(time->count()) : std::nullopt;
}

std::optional<double> ValueOf(const Sample& sample, Quantity quantity) {
  switch (quantity) {
    case Quantity::kWall:
      return InSeconds(sample.wall);
    case Quantity::kCpu:
      return InSeconds(sample.cpu);
    case Quantity::kUser:
      return InSeconds(sample.user);
    case Quantity::kSys:
      return InSeconds(sample.sys);
    case Quantity::kMetric:
      return sample.metric;
    case Quantity::kOverIdeal:
      if (!sample.wall || !sample.ideal || sample.ideal->count() <= 0) return std::nullopt;
      return *sample.wall / *sample.ideal;
    case Quantity::kIdeal:
      return InSeconds(sample.ideal);
    case Quantity::kUseful:
      if (!sample.budget) return std::nullopt;
      return sample.budget->useful.count();
    case Quantity::kTaskLength:
      if (!sample.budget || !sample.tasks || *sample.tasks <= 0) return std::nullopt;
      return sample.budget->useful.count() / static_cast<double>(*sample.tasks);
    case Quantity::kSlice:
      return InSeconds(sample.slice);
    case Quantity::kSkew:
      return sample.skew;
    case Quantity::kServerCpu:
      return InSeconds(sample.server_cpu);
    case Quantity::kIdleShare:
      return sample.idle_share;
    case Quantity::kOtherShare:
      return sample.other_share;
    case Quantity::kLoadShare:
      return sample.load_share;
    case Quantity::kLoadAverage:
      return sample.load_average;
    case Quantity::kPeakBytes:
      if (sample.max_rss_bytes) return static_cast<double>(*sample.max_rss_bytes);
  }
  return std::nullopt;
}

}  // namespace

std::vector<double> Values(std::span<const Sample> samples, Quantity quantity) {
  std::vector<double> values;
  for (const Sample& sample : samples) {
    if (const auto value = ValueOf(sample, quantity)) values.push_back(*value);
  }
  return values;
}

std::optional<stats::Summary> SummaryOf(const Group& group, Quantity quantity) {
  const std::vector<double> values = Values(group.samples, quantity);
  if (values.empty()) return std::nullopt;
  return stats::Summarise(values);
}

std::optional<double> MeanOf(std::span<const Sample> samples, Quantity quantity) {
  const std::vector<double> values = Values(samples, quantity);
  if (values.empty()) return std::nullopt;
  return stats::Summarise(values).mean;
}

bool Has(const Study& study, Quantity quantity) {
  return std::ranges::any_of(
      study.groups, [&](const Group& group) { return !Values(group.samples, quantity).empty(); });
}

std::optional<double> Quotient(const Group& group, Quantity of, Quantity over) {
  double of_sum = 0;
  double over_sum = 0;
  for (const Sample& sample : group.samples) {
    const auto of_value = ValueOf(sample, of);
    const auto over_value = ValueOf(sample, over);
    if (!of_value || !over_value) continue;
    of_sum += *of_value;
    over_sum += *over_value;
  }
  return over_sum > 0 ? std::optional(of_sum / over_sum) : std::nullopt;
}

Quantity RankedBy(const Study& study) {
  return study.key.metric_name ? Quantity::kMetric : Quantity::kWall;
}

std::optional<std::int64_t> TooFewTasksPerWorker(const Group& group) {
  const std::optional<std::int64_t> tasks = group.samples.front().tasks;
  if (!tasks || !(group.n > 2)) return std::nullopt;
  const std::int64_t each = *tasks / (*group.n - 1);
  return each < record::kEnoughTasksPerWorker ? std::optional(each) : std::nullopt;
}

std::optional<int> CountBoots(const Group& group) {
  std::set<std::size_t> boots;
  for (const Sample& sample : group.samples) boots.insert(sample.boot);
  if (boots.contains(kUnknownOrigin)) return std::nullopt;
  return static_cast<int>(boots.size());
}

}  // namespace analysis
