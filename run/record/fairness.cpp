#include "run/record/fairness.h"

#include <algorithm>

namespace record {

double UsableCpus(const Contention& contention) {
  return std::min<double>(contention.cpus, contention.quota.value_or(contention.cpus));
}

/// A boss that is alone does the tasks itself.
int Computing(const Contention& contention) {
  return std::max(1, contention.ranks - (contention.has_boss ? 1 : 0)) + contention.more_threads;
}

int Competing(const Contention& contention) {
  return Computing(contention) + (contention.boss_spins && contention.ranks > 1 ? 1 : 0);
}

std::optional<Contention> ContentionOf(const Run& run) {
  if (!run.n || !run.cpus || *run.n < 1 || *run.cpus < 1) return std::nullopt;
  const bool has_boss = run.has_boss.value_or(true);
  const int workers = *run.n - (has_boss ? 1 : 0);
  return Contention{.ranks = *run.n,
                    .cpus = *run.cpus,
                    .quota = run.cpu_quota,
                    .boss_spins = has_boss && run.wait.value_or(Wait::kSpin) == Wait::kSpin &&
                                  !run.mpi_yields.value_or(false),
                    .has_boss = has_boss,
                    .more_threads = std::max(workers, run.threads.value_or(0)) - workers};
}

Seconds IdealWall(Seconds useful, const Contention& contention) {
  const double computing = Computing(contention);
  return useful / (computing * std::min(1.0, UsableCpus(contention) / Competing(contention)));
}

std::vector<Rank> CompetingRanks(const Run& run) {
  const Contention contention = ContentionOf(run).value();
  std::vector<Rank> ranks = run.ranks;
  if (contention.has_boss && !contention.boss_spins && ranks.size() > 1) {
    ranks.erase(std::ranges::min_element(ranks, {}, &Rank::useful));
  }
  return ranks;
}

}  // namespace record
