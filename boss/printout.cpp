#include "boss/printout.h"

#include <fmt/format.h>

#include <algorithm>

#include "boss/accounts.h"
#include "run/record/fairness.h"
#include "run/record/names.h"

namespace boss {
namespace {

using record::Seconds;

template <class T>
std::string OrDash(const std::optional<T>& value) {
  return value ? fmt::format("{}", *value) : "-";
}

double Minutes(Seconds time) { return std::chrono::duration<double, std::ratio<60>>(time).count(); }

std::string Milliseconds(Seconds time) { return fmt::format("{:.3f}", time.count() * 1e3); }

std::string Heading(const record::Run& run, int mode_count) {
  std::string axes =
      fmt::format("dispatch={} wait={} bind={} cells_per_task={}", Name(run.dispatch.value()),
                  Name(run.wait.value()), Name(run.bind.value()), run.cells_per_task.value());
  if (run.steps) axes += fmt::format(" steps={}", *run.steps);
  if (run.cpu_quota) axes += fmt::format(" cpu_quota={}", *run.cpu_quota);
  if (run.mpi_yields.value_or(false)) axes += " mpi_yields=1";
  const record::Workload& workload = run.workload;
  return fmt::format(
      "Workload: {} version {} id {}\nWork: {}, {} modes, {} tasks\n"
      "Scheduler: {}\nVariant: {}\nRanks: {}\nCPUs: {}\nAxes: {}\nChecksum: {:#.17g} ({})\n"
      "Wall time: {:.3f} min\nCPU time: {:.3f} min\n"
      "Wall seconds: {:.6f}\nBoss CPU seconds: {:.6f}\nTotal CPU seconds: {:.6f}\n"
      "Set-up seconds: {:.6f}\n",
      workload.name, workload.version, workload.id,
      workload.preset ? "preset " + *workload.preset : "own input", mode_count, run.tasks.value(),
      run.scheduler, run.variant, run.n.value(), run.cpus.value(), axes, run.checksum.value(),
      run.status == record::Status::kOk ? "verified" : "NOT VERIFIED", Minutes(run.wall.value()),
      Minutes(run.cpu.value()), run.wall->count(), run.cpu->count(), run.total_cpu.value().count(),
      run.setup.value().count());
}

std::string TopTable(const record::Run& run) {
  constexpr std::string_view kRow =
      "{:>4} {:>7} {:>9} {:>6} {:>4} {:>4} {:>7} {:>6} {:>6} {:>6} {:>3}\n";
  std::string table = fmt::format(kRow, "RANK", "PID", "TIME", "%CPU", "LOW", "HIGH", "TASKS",
                                  "RES", "VCSW", "IVCSW", "C");
  for (const record::Rank& rank : run.ranks) {
    const auto [low, high] = std::ranges::minmax(rank.cpu_share);
    table += fmt::format(kRow, rank.rank, rank.pid, fmt::format("{:.3f}", rank.cpu.count()),
                         fmt::format("{:.1f}", 100 * rank.cpu / run.wall.value()),
                         fmt::format("{:.0f}", 100 * low), fmt::format("{:.0f}", 100 * high),
                         rank.tasks, fmt::format("{}M", rank.max_rss_bytes.value() >> 20),
                         OrDash(rank.voluntary_switches), OrDash(rank.involuntary_switches),
                         OrDash(rank.last_cpu));
  }
  return table;
}

std::string WaitTable(const record::Run& run) {
  // Beyond a screenful, a second row for every rank would bury the rest.
  constexpr std::size_t kMostRows = 24;
  constexpr std::string_view kRow = "{:>4} {:>10} {:>10} {:>16} {:>10} {:>10}\n";
  std::string table =
      fmt::format(kRow, "RANK", "MIGRATIONS", "RUN QUEUE", "REPLY ms: MEDIAN", "99%", "LONGEST");
  const auto add_row = [&](const std::string& name, const record::Rank& rank) {
    const auto& wait = rank.reply_wait;
    table +=
        fmt::format(kRow, name, OrDash(rank.migrations),
                    rank.run_queue_wait ? fmt::format("{:.3f}", rank.run_queue_wait->count()) : "-",
                    wait ? Milliseconds(wait->median) : "-", wait ? Milliseconds(wait->p99) : "-",
                    wait ? Milliseconds(wait->longest) : "-");
  };
  for (std::size_t rank = 0; rank < std::min(run.ranks.size(), kMostRows); ++rank) {
    add_row(std::to_string(rank), run.ranks[rank]);
  }
  if (run.ranks.size() > kMostRows) {
    table += fmt::format(" ... {} more ranks, which --json has\n", run.ranks.size() - kMostRows);
  }
  if (run.ranks.size() > 2) add_row("all", {.reply_wait = run.reply_wait});
  return table;
}

std::string BudgetTable(const record::Run& run) {
  const record::Budget& budget = run.budget.value();
  const Seconds wall = run.wall.value();
  const Seconds offered = wall * run.cpus.value();
  std::string table = fmt::format("Where the {:.3f} CPU seconds on offer went:\n", offered.count());
  const auto add_row = [&](std::string_view name, std::optional<Seconds> part,
                           std::string_view meaning) {
    table += part ? fmt::format("  {:<8}{:>10.3f} {:>6.1f}%  {}\n", name, part->count(),
                                100 * *part / offered, meaning)
                  : fmt::format("  {:<8}{:>10} {:>7}  {}\n", name, "-", "", meaning);
  };
  add_row("useful", budget.useful, "inside tasks");
  add_row("boss", budget.boss, "the boss, outside tasks");
  add_row("waiting", budget.waiting, "workers, before and between tasks");
  add_row("tail", budget.tail, "workers, after their last task");
  add_row("idle", budget.idle, "nobody");
  add_row("other", budget.other, "other processes, and time stolen by a host");
  return table + fmt::format("Ideal seconds: {:.6f}\nWall / ideal: {:.3f}\n{}\n",
                             run.ideal.value().count(), wall / *run.ideal,
                             record::LossSentence(run));
}

std::string Fairness(const record::Run& run) {
  const std::vector<record::Rank> ranks = CompetingRanks(run);
  const auto lowest = [](const record::Rank& rank) { return std::ranges::min(rank.cpu_share); };
  const auto highest = [](const record::Rank& rank) { return std::ranges::max(rank.cpu_share); };
  const record::Rank& starved = *std::ranges::min_element(ranks, {}, lowest);
  const record::Rank& favoured = *std::ranges::max_element(ranks, {}, highest);
  const auto [least, most] = std::ranges::minmax_element(ranks, {}, &record::Rank::cpu);
  return fmt::format(
      "CPU share in {} windows: lowest {:.0f}% (rank {}), highest {:.0f}% (rank {})\n"
      "Skew between ranks: {:.1f}% (CPU seconds from {:.3f} to {:.3f})\n",
      starved.cpu_share.size(), 100 * lowest(starved), starved.rank, 100 * highest(favoured),
      favoured.rank, 100 * run.skew.value_or(0), least->cpu.count(), most->cpu.count());
}

}  // namespace

std::string Printout(const record::Run& run, int mode_count) {
  return fmt::format("{}\n{}\n{}\n{}\n{}", Heading(run, mode_count), TopTable(run), WaitTable(run),
                     BudgetTable(run), Fairness(run));
}

}  // namespace boss
