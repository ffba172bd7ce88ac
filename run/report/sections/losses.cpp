#include <fmt/format.h>

#include "run/report/sections/sections.h"

namespace report {
namespace {

std::optional<std::string> WorstLoss(const Study& study, const GroupNames& names, bool with_load) {
  std::optional<std::string> sentence;
  double worst = 0;
  for (std::size_t index = 0; index < study.groups.size(); ++index) {
    const Group& group = study.groups[index];
    const auto budget = MeanBudget(group);
    const auto contention = ContentionIn(study, group);
    const auto mean_wall = MeanOf(group.samples, Quantity::kWall);
    if (!budget || !contention || !mean_wall || (group.axes.load > 0) != with_load) continue;
    const record::Seconds wall(*mean_wall);
    const double loss = record::LargestLoss(*budget, wall, *contention).share;
    if (sentence && loss <= worst) continue;
    worst = loss;
    sentence =
        fmt::format("The worst case{} is {}. {}", with_load ? " with load" : "", names.Of(index),
                    record::LossSentence({.dispatch = group.axes.dispatch,
                                          .wait = group.axes.wait,
                                          .n = group.n,
                                          .cpus = study.key.cpus,
                                          .cpu_quota = group.axes.cpu_quota,
                                          .mpi_yields = group.axes.mpi_yields,
                                          .wall = wall,
                                          .budget = budget}));
  }
  return sentence;
}

}  // namespace

std::optional<std::string> WorstLosses(const Study& study, const GroupNames& names) {
  // Apart, since a planted load would always be the worst and hide the scheduler's own loss.
  const auto alone = WorstLoss(study, names, false);
  const auto loaded = WorstLoss(study, names, true);
  if (alone && loaded) return *alone + ' ' + *loaded;
  return alone ? alone : loaded;
}

}  // namespace report
