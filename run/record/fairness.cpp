#include "run/record/fairness.h"

#include <fmt/format.h>

#include <algorithm>

namespace record {
namespace {

// The kernel's ticks resolve the budget of a 3 s run no better than this.
constexpr double kSmallestLossNamed = 0.02;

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

std::string_view WaitingCause(const Budget& budget, Seconds wall, Dispatch dispatch) {
  if (dispatch == Dispatch::kRounds) return "workers waiting for their round to end";
  // Waiting can be laid to an absent boss only if the boss was absent for long enough.
  const bool boss_was_absent = wall - budget.boss > 0.05 * wall;
  return boss_was_absent ? "workers waiting for a boss that was not running"
                         : "workers waiting for the boss's reply";
}

}  // namespace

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

Loss LargestLoss(const Budget& budget, Seconds wall, const Contention& contention) {
  const double claimed_cpus =
      std::min<double>(contention.ranks + contention.more_threads, UsableCpus(contention));
  const Seconds spare = wall * (contention.cpus - claimed_cpus);
  // A yielding boss on a CPU that no worker needs takes nothing from the tasks.
  const double boss_cpus = contention.boss_spins && contention.ranks > 1
                               ? claimed_cpus / Competing(contention)
                               : std::max(0.0, claimed_cpus - Computing(contention));
  const Seconds idle = budget.idle.value_or(spare);
  // Other processes cost nothing while they fit on the spare CPUs.
  const Seconds other = budget.other.value_or(Seconds(0)) - std::max(Seconds(0), spare - idle);
  const Seconds offered = wall * contention.cpus;
  return std::max(
      {Loss{LossCause::kWaiting, budget.waiting / offered},
       Loss{LossCause::kTail, budget.tail / offered},
       Loss{LossCause::kBoss, (budget.boss - wall * boss_cpus) / offered},
       Loss{LossCause::kIdle, (idle - spare) / offered}, Loss{LossCause::kOther, other / offered}},
      [](const Loss& a, const Loss& b) { return a.share < b.share; });
}

std::string LossSentence(const Run& run) {
  const Budget& budget = run.budget.value();
  const Seconds wall = run.wall.value();
  const Contention contention = ContentionOf(run).value();
  const Dispatch dispatch = run.dispatch.value_or(Dispatch::kDynamic);
  const Loss loss = LargestLoss(budget, wall, contention);
  if (loss.share < kSmallestLossNamed) {
    return fmt::format("No avoidable loss reached {:.0f}% of the CPU.", 100 * kSmallestLossNamed);
  }
  const auto went_to = [&](std::string_view cause) {
    return fmt::format("{:.0f}% of the CPU went to {}.", 100 * loss.share, cause);
  };
  switch (loss.cause) {
    case LossCause::kWaiting:
      return went_to(WaitingCause(budget, wall, dispatch));
    case LossCause::kTail:
      return went_to("workers that had run out of tasks");
    case LossCause::kBoss:
      return went_to(contention.boss_spins ? "the boss, beyond its equal share"
                                           : "the boss's polling");
    case LossCause::kIdle:
      return fmt::format("{:.0f}% of the CPU stayed idle.", 100 * loss.share);
    case LossCause::kOther:
      break;
  }
  return went_to("other processes");
}

}  // namespace record
