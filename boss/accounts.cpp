#include "boss/accounts.h"

#include <algorithm>
#include <cmath>

#include "run/record/fairness.h"

namespace boss {
namespace {

using record::Seconds;

/// Empty if the counter fell, as a sum over threads does when one of them ends.
template <class T>
std::optional<T> Growth(const std::optional<T>& before, const std::optional<T>& after) {
  return before && after >= before ? std::optional(*after - *before) : std::nullopt;
}

/// Another process's clock can be a tick behind, so it may not yet show the end of its last task.
std::chrono::nanoseconds CpuClockAtStop(const Measurements& measured, std::size_t rank) {
  return std::max(measured.stop.cpu[rank], measured.reports[rank].tasks.cpu_clock_after_last);
}

/// Among a hundred ranks to a CPU, the boss takes longer to read the counters than the run lasts.
bool CountersFitTheRun(const Measurements& measured) {
  const Seconds wall = measured.stop.wall - measured.start.wall;
  return measured.stop.counters_read - measured.start.counters_read <= 1.1 * wall + Seconds(0.01);
}

record::Rank AccountForRank(const Measurements& measured, std::size_t rank) {
  const worker::RankReadings& report = measured.reports[rank];
  const host::ProcessCounters before =
      CountersFitTheRun(measured) ? measured.start.counters[rank] : host::ProcessCounters{};
  const host::ProcessCounters& after = measured.stop.counters[rank];
  record::Rank row{
      .rank = static_cast<int>(rank),
      .pid = measured.hellos[rank].pid,
      .cpu = CpuClockAtStop(measured, rank) - measured.start.cpu[rank],
      .useful = report.tasks.cpu,
      .tasks = report.tasks.count,
      .max_rss_bytes = report.max_rss_bytes,
      .voluntary_switches = Growth(before.voluntary_switches, after.voluntary_switches),
      .involuntary_switches = Growth(before.involuntary_switches, after.involuntary_switches),
      .migrations = Growth(before.migrations, after.migrations),
      .run_queue_wait = Growth(before.run_queue_wait, after.run_queue_wait),
      .reply_wait = report.reply_waits.Summary(),
      .last_cpu = after.last_cpu,
      .policy = report.scheduling.policy,
      .nice = report.scheduling.nice,
      .priority = report.scheduling.priority,
      .slice = report.scheduling.slice,
      .allowed_cpus = host::CpuList(measured.hellos[rank].allowed_cpus)};
  for (const double share : report.cpu_shares)
    row.cpu_share.push_back(std::round(share * 1e3) / 1e3);
  return row;
}

record::Budget MakeBudget(const Measurements& measured, const record::Run& run) {
  record::Budget budget;
  for (const record::Rank& rank : run.ranks) {
    budget.useful += rank.useful;
    const Seconds outside_tasks = rank.cpu - rank.useful;
    if (rank.rank == worker::kBoss) {
      budget.boss = outside_tasks;
      continue;
    }
    if (run.steps) {
      budget.waiting += outside_tasks;
      continue;
    }
    const Seconds tail = rank.tasks == 0
                             ? outside_tasks
                             : CpuClockAtStop(measured, rank.rank) -
                                   measured.reports[rank.rank].tasks.cpu_clock_after_last;
    budget.tail += tail;
    budget.waiting += std::max(Seconds(0), outside_tasks - tail);
  }
  if (measured.start.ticks && measured.stop.ticks) {
    budget.idle = std::max(Seconds(0), measured.stop.ticks->idle - measured.start.ticks->idle);
    budget.other = measured.stop.ticks->busy - measured.start.ticks->busy - run.total_cpu.value();
  }
  return budget;
}

/// The kernel tells user from system time only by sampling, so its ratio divides the exact total.
void SplitUserAndSystem(const Measurements& measured, record::Run& run) {
  Seconds user{};
  Seconds sys{};
  for (std::size_t rank = 0; rank < run.ranks.size(); ++rank) {
    user += measured.stop.counters[rank].user - measured.start.counters[rank].user;
    sys += measured.stop.counters[rank].sys - measured.start.counters[rank].sys;
  }
  if (user < Seconds(0) || sys < Seconds(0) || user + sys == Seconds(0)) return;
  run.user = run.total_cpu.value() * (user / (user + sys));
  run.sys = run.total_cpu.value() * (sys / (user + sys));
}

std::optional<double> Skew(const std::vector<record::Rank>& ranks) {
  Seconds total{};
  for (const record::Rank& rank : ranks) total += rank.cpu;
  if (total <= Seconds(0)) return std::nullopt;
  const auto [least, most] = std::ranges::minmax_element(ranks, {}, &record::Rank::cpu);
  return (most->cpu - least->cpu) / (total / ranks.size());
}

}  // namespace

void AddAccounts(const Measurements& measured, record::Run& run) {
  const host::Scheduling& scheduling = measured.reports[worker::kBoss].scheduling;
  run.variant = host::Describe(host::AsRequested(scheduling));
  run.slice = scheduling.slice;
  measure::WaitHistogram reply_waits;
  Seconds total_cpu{};
  for (std::size_t rank = 0; rank < measured.reports.size(); ++rank) {
    total_cpu += run.ranks.emplace_back(AccountForRank(measured, rank)).cpu;
    reply_waits.Merge(measured.reports[rank].reply_waits);
    if (measured.reports[rank].scheduling != scheduling) run.variant = "mixed";
  }
  run.wall = measured.stop.wall - measured.start.wall;
  run.cpu = run.ranks[worker::kBoss].cpu;
  run.total_cpu = total_cpu;
  run.reply_wait = reply_waits.Summary();
  run.budget = MakeBudget(measured, run);
  run.ideal = record::IdealWall(run.budget->useful, record::ContentionOf(run).value());
  if (const auto load = Growth(measured.start.load_cpu, measured.stop.load_cpu)) {
    run.load_share = *load / *run.wall;
  }
  run.skew = Skew(CompetingRanks(run));
  SplitUserAndSystem(measured, run);
}

}  // namespace boss
