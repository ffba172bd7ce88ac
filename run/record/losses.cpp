#include "run/record/losses.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "run/record/fairness.h"

namespace record {
namespace {

// The kernel's ticks resolve the budget of a 3 s run no better than this.
constexpr double kSmallestLossNamed = 0.02;
constexpr std::string_view kCauseNotKnown = "; the cause is not known";

enum class LossPlace { kWaiting, kTail, kBoss, kIdle, kOther };

struct Loss {
  LossPlace place;
  Seconds cpu;
};

/// Whether a slow worker holds the others up, where in a task farm it would just take fewer tasks.
bool HasFixedShares(const Run& run) {
  if (run.kind == Kind::kMpi) return !run.has_boss.value_or(true);
  return run.dispatch.value_or(Dispatch::kDynamic) != Dispatch::kDynamic;
}

/// In the order of LossPlace.
using Losses = std::array<Loss, 5>;

Losses LossesOf(const Run& run) {
  const Budget& budget = run.budget.value();
  const Seconds wall = run.wall.value();
  const Contention contention = ContentionOf(run).value();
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
  const Seconds tail = HasFixedShares(run) ? Seconds(0) : budget.tail;
  return {{{LossPlace::kWaiting, budget.waiting + budget.tail - tail},
           {LossPlace::kTail, tail},
           {LossPlace::kBoss, budget.boss - wall * boss_cpus},
           {LossPlace::kIdle, idle - spare},
           {LossPlace::kOther, other}}};
}

std::string WhyWaiting(const Run& run, Seconds waiting) {
  const Contention contention = ContentionOf(run).value();
  const Seconds wall = *run.wall;
  // While the boss is off its CPU, at most all the workers wait for it.
  const Seconds absence = wall - run.budget->boss;
  const bool boss_accounts = !HasFixedShares(run) && contention.boss_spins &&
                             absence * Computing(contention) >= 0.75 * waiting;
  // Skew is taken over the whole run, so it misses some of a handicap that moves between ranks.
  const bool skew_accounts = (HasFixedShares(run) || run.kind == Kind::kMpi) &&
                             run.skew >= 0.5 * waiting / (wall * contention.cpus);
  const std::string_view ranks = contention.has_boss ? "workers" : "ranks";
  if (boss_accounts == skew_accounts) return fmt::format("{} waiting{}", ranks, kCauseNotKnown);
  if (boss_accounts) return "workers waiting for a boss that was not running";
  return fmt::format("{} waiting for slower ones: the ranks got unequal shares (skew {:.0f}%)",
                     ranks, 100 * *run.skew);
}

std::string_view WhyIdle(const Run& run, Seconds idle) {
  const Contention contention = ContentionOf(run).value();
  if (run.idle_while_waiting >= idle / 2) return " while work waited for a CPU";
  const bool boss_slept_alone = run.wait == Wait::kSleep && contention.ranks <= contention.cpus &&
                                *run.wall - run.budget->boss >= 0.75 * idle;
  return boss_slept_alone ? ", as the boss slept on a CPU of its own" : kCauseNotKnown;
}

}  // namespace

double LostShare(const Run& run) {
  Seconds lost{};
  for (const Loss& loss : LossesOf(run)) lost += std::max(Seconds(0), loss.cpu);
  return lost / (*run.wall * *run.cpus);
}

std::string LossSentence(const Run& run, const Run* before) {
  const Losses earlier = before && HasLosses(*before) ? LossesOf(*before) : Losses{};
  const Loss loss = std::ranges::max(LossesOf(run), {}, [&](const Loss& now) {
    return now.cpu - std::max(Seconds(0), earlier.at(static_cast<std::size_t>(now.place)).cpu);
  });
  const double share = loss.cpu / (*run.wall * *run.cpus);
  if (share < kSmallestLossNamed) {
    return fmt::format("No avoidable loss reached {:.0f}% of the CPU.", 100 * kSmallestLossNamed);
  }
  const auto went_to = [&](std::string_view place) {
    return fmt::format("{:.0f}% of the CPU went to {}.", 100 * share, place);
  };
  switch (loss.place) {
    case LossPlace::kWaiting:
      return went_to(WhyWaiting(run, loss.cpu));
    case LossPlace::kTail:
      return went_to("workers that had run out of tasks");
    case LossPlace::kBoss:
      return went_to(ContentionOf(run)->boss_spins ? "the boss, beyond its equal share"
                                                   : "the boss's polling");
    case LossPlace::kIdle:
      return fmt::format("{:.0f}% of the CPU stayed idle{}.", 100 * share, WhyIdle(run, loss.cpu));
    case LossPlace::kOther:
      break;
  }
  return went_to("other processes");
}

}  // namespace record
