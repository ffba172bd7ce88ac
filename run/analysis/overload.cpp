#include "run/analysis/overload.h"

#include <cmath>
#include <map>

namespace analysis {
namespace {

using SamplesByBoot = std::map<std::size_t, std::vector<Sample>>;

SamplesByBoot SplitByBoot(const Group& group) {
  SamplesByBoot boots;
  for (const Sample& sample : group.samples) boots[sample.boot].push_back(sample);
  return boots;
}

std::vector<double> RatiosByBoot(const SamplesByBoot& of, const SamplesByBoot& over,
                                 Quantity quantity) {
  std::vector<double> ratios;
  for (const auto& [boot, samples] : of) {
    if (!over.contains(boot)) continue;
    const auto top = MeanOf(samples, quantity);
    const auto bottom = MeanOf(over.at(boot), quantity);
    if (top > 0 && bottom > 0) ratios.push_back(*top / *bottom);
  }
  return ratios;
}

double GeometricMean(const std::vector<double>& values) {
  double logs = 0;
  for (const double value : values) logs += std::log(value);
  return std::exp(logs / static_cast<double>(values.size()));
}

}  // namespace

std::optional<record::Contention> ContentionIn(const Study& study, const Group& group) {
  if (!IsReverb(study.key)) return std::nullopt;
  record::Run run;
  run.wait = group.axes.wait;
  run.n = group.n;
  run.cpus = study.key.cpus;
  run.cpu_quota = group.axes.cpu_quota;
  run.mpi_yields = group.axes.mpi_yields;
  return record::ContentionOf(run);
}

std::vector<Overload> OverloadsOf(const Study& study, const std::vector<Comparison>& comparisons) {
  std::vector<Overload> overloads;
  for (std::size_t index = 0; index < comparisons.size(); ++index) {
    const GroupPair& pair = comparisons[index].pair;
    const Group& of = study.groups[pair.of];
    const Group& over = study.groups[pair.over];
    const auto crowded = ContentionIn(study, of);
    const auto full = ContentionIn(study, over);
    // The ideal knows nothing of a planted load.
    if (pair.across != Across::kN || !crowded || !full || of.axes.load > 0) continue;
    if (full->ranks != full->cpus || crowded->ranks - 1 != full->cpus) continue;

    const SamplesByBoot of_boots = SplitByBoot(of);
    const SamplesByBoot over_boots = SplitByBoot(over);
    Overload overload{.comparison = index,
                      .ideal = record::IdealWall(record::Seconds(1), *crowded) /
                               record::IdealWall(record::Seconds(1), *full),
                      .by_boot = RatiosByBoot(of_boots, over_boots, Quantity::kWall),
                      .boots_known = !of_boots.contains(kUnknownOrigin)};
    if (overload.by_boot.empty()) continue;
    overload.measured = GeometricMean(overload.by_boot);
    const std::vector<double> growth = RatiosByBoot(of_boots, over_boots, Quantity::kUseful);
    if (growth.size() == overload.by_boot.size()) {
      overload.work_growth = GeometricMean(growth);
      overload.rest = overload.measured / overload.ideal / *overload.work_growth;
    }
    overloads.push_back(std::move(overload));
  }
  return overloads;
}

std::optional<record::Budget> MeanBudget(const Group& group) {
  const auto runs = static_cast<double>(Values(group.samples, Quantity::kUseful).size());
  if (runs == 0) return std::nullopt;
  using Part = std::optional<record::Seconds>;
  const auto add = [&](Part& mean, Part part) {
    mean = mean && part ? *mean + *part / runs : Part();
  };
  record::Budget mean{.idle = record::Seconds(0), .other = record::Seconds(0)};
  for (const Sample& sample : group.samples) {
    if (!sample.budget) continue;
    mean.useful += sample.budget->useful / runs;
    mean.boss += sample.budget->boss / runs;
    mean.waiting += sample.budget->waiting / runs;
    mean.tail += sample.budget->tail / runs;
    add(mean.idle, sample.budget->idle);
    add(mean.other, sample.budget->other);
  }
  return mean;
}

}  // namespace analysis
