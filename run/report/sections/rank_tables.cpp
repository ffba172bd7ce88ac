#include "run/report/sections/rank_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "run/record/fairness.h"
#include "run/record/losses.h"
#include "run/report/document.h"

namespace report {
namespace {

using record::Seconds;

constexpr std::size_t kScreenful = 24;

/// With fewer decimals, or else in thousands or more, where it would not fit.
std::string Fitted(std::optional<double> value, std::size_t width, int decimals = 0) {
  if (!value) return "-";
  for (; decimals >= 0; --decimals) {
    if (auto text = fmt::format("{:.{}f}", *value, decimals); text.size() <= width) return text;
  }
  for (const char prefix : {'k', 'M', 'G'}) {
    *value /= 1000;
    if (auto text = fmt::format("{:.0f}{}", *value, prefix); text.size() <= width) return text;
  }
  return std::string(width, '#');
}

std::string FittedTime(std::optional<Seconds> time, std::size_t width) {
  return Fitted(time ? std::optional(time->count()) : std::nullopt, width, 3);
}

std::string FittedShare(Seconds part, std::optional<Seconds> whole, std::size_t width) {
  return whole > Seconds(0) ? Fitted(100 * part / *whole, width, 1) : "-";
}

std::string Resident(std::optional<std::int64_t> bytes) {
  if (!bytes) return "-";
  return (*bytes >> 20) < 10'000 ? fmt::format("{}M", *bytes >> 20) : Fitted(*bytes >> 30, 4) + 'G';
}

/// At most a screenful: those that `matters` picks, and those with the least and most CPU time.
template <class Row>
std::vector<Row> ExtremeRows(std::vector<Row> rows, auto matters) {
  std::ranges::sort(rows, std::greater(), &Row::cpu);
  if (rows.size() <= kScreenful) return rows;
  std::vector<Row> kept;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool is_extreme = std::min(i, rows.size() - 1 - i) < kScreenful / 2;
    if (is_extreme || matters(rows[i])) kept.push_back(rows[i]);
  }
  return kept;
}

std::string LeftOutLine(std::size_t count, std::string_view what) {
  return count == 0 ? "" : fmt::format(" ... {} more {}\n", count, what);
}

/// Only reverbmp counts tasks and replies.
bool HasTasks(const record::Run& run) { return run.kind != record::Kind::kMpi; }

double LowestShare(const record::Rank& rank) { return std::ranges::min(rank.cpu_share); }
double HighestShare(const record::Rank& rank) { return std::ranges::max(rank.cpu_share); }

std::string RankTopTable(const record::Run& run, const std::vector<record::Rank>& ranks) {
  constexpr std::string_view kRow =
      "{:>4} {:>7} {:>9} {:>6} {:>4} {:>4} {:>7} {:>6} {:>6} {:>6} {:>3}\n";
  std::string table = fmt::format(kRow, "RANK", "PID", "TIME", "%CPU", "LOW", "HIGH",
                                  HasTasks(run) ? "TASKS" : "USEFUL", "RES", "VCSW", "IVCSW", "C");
  for (const record::Rank& rank : ranks) {
    const bool has_shares = !rank.cpu_share.empty();
    table += fmt::format(kRow, rank.rank, Fitted(rank.pid, 7), FittedTime(rank.cpu, 9),
                         FittedShare(rank.cpu, run.wall, 6),
                         has_shares ? Fitted(100 * LowestShare(rank), 4) : "-",
                         has_shares ? Fitted(100 * HighestShare(rank), 4) : "-",
                         HasTasks(run) ? Fitted(rank.tasks, 7) : FittedTime(rank.useful, 7),
                         Resident(rank.max_rss_bytes), Fitted(rank.voluntary_switches, 6),
                         Fitted(rank.involuntary_switches, 6), Fitted(rank.last_cpu, 3));
  }
  return table + LeftOutLine(run.ranks.size() - ranks.size(), "ranks, with TIME between these");
}

std::string RankWaitTable(const record::Run& run, const std::vector<record::Rank>& ranks) {
  constexpr std::string_view kQueue = "{:>4} {:>10} {:>10}";
  constexpr std::string_view kReply = " {:>16} {:>10} {:>10}";
  const auto row = [&](const std::string& name, const record::Rank& rank) {
    std::string text =
        fmt::format(kQueue, name, Fitted(rank.migrations, 10), FittedTime(rank.run_queue_wait, 10));
    const auto reply = [&](Seconds record::ReplyWait::*part) {
      return rank.reply_wait ? FittedTime(1000 * ((*rank.reply_wait).*part), 10) : "-";
    };
    if (HasTasks(run)) {
      text += fmt::format(kReply, reply(&record::ReplyWait::median), reply(&record::ReplyWait::p99),
                          reply(&record::ReplyWait::longest));
    }
    return text + '\n';
  };
  std::string table = fmt::format(kQueue, "RANK", "MIGRATIONS", "RUN QUEUE");
  if (HasTasks(run)) table += fmt::format(kReply, "REPLY ms: MEDIAN", "99%", "LONGEST");
  table += '\n';
  for (const record::Rank& rank : ranks) table += row(std::to_string(rank.rank), rank);
  table += LeftOutLine(run.ranks.size() - ranks.size(), "ranks, which --json has");
  if (run.ranks.size() > 2) {
    table += row("all", {.migrations = run.migrations,
                         .run_queue_wait = run.run_queue_wait,
                         .reply_wait = run.reply_wait});
  }
  return table;
}

std::string RunBudgetTable(const record::Run& run) {
  const record::Budget& budget = run.budget.value();
  const Seconds offered = run.wall.value() * run.cpus.value();
  std::string table =
      fmt::format("Where the {} CPU seconds on offer went:\n", FittedTime(offered, 16));
  const auto add_row = [&](std::string_view name, std::optional<Seconds> part,
                           std::string_view meaning) {
    table += fmt::format("  {:<8}{:>10} {:>7}  {}\n", name, FittedTime(part, 10),
                         part ? FittedShare(*part, offered, 6) + '%' : "", meaning);
  };
  if (HasTasks(run)) {
    add_row("useful", budget.useful, "inside tasks");
    add_row("boss", budget.boss, "the boss, outside tasks");
    add_row("waiting", budget.waiting,
            run.steps ? "workers, until each step ends" : "workers, before and between tasks");
    add_row("tail", budget.tail,
            run.steps ? "none: it counts as waiting" : "workers, after their last task");
  } else {
    add_row("useful", budget.useful, "outside MPI calls");
    if (run.has_boss.value_or(false)) add_row("boss", budget.boss, "the boss, inside MPI calls");
    add_row("waiting", budget.waiting, "ranks that compute, inside MPI calls");
    if (budget.tail > Seconds(0)) add_row("tail", budget.tail, "the same, after their last work");
  }
  add_row("idle", budget.idle, "nobody");
  add_row("other", budget.other, "other processes, and time stolen by a host");
  if (run.ideal > Seconds(0)) {
    table += Fill(fmt::format("Ideal seconds: {:.6f}", run.ideal->count()), kMailWidth) +
             Fill(fmt::format("Wall / ideal: {:.3f}", *run.wall / *run.ideal), kMailWidth);
  }
  return table + Fill(record::LossSentence(run), kMailWidth);
}

std::string ShareLines(const record::Run& run) {
  const std::vector<record::Rank> ranks = CompetingRanks(run);
  std::string lines;
  if (std::ranges::none_of(ranks, [](const auto& rank) { return rank.cpu_share.empty(); })) {
    const record::Rank& starved = *std::ranges::min_element(ranks, {}, LowestShare);
    const record::Rank& favoured = *std::ranges::max_element(ranks, {}, HighestShare);
    lines = Fill(fmt::format("CPU share in {} windows: lowest {:.0f}% (rank {}), highest {:.0f}% "
                             "(rank {})",
                             starved.cpu_share.size(), 100 * LowestShare(starved), starved.rank,
                             100 * HighestShare(favoured), favoured.rank),
                 kMailWidth);
  }
  const auto [least, most] = std::ranges::minmax_element(ranks, {}, &record::Rank::cpu);
  return lines + Fill(fmt::format("Skew between ranks: {} (CPU seconds from {:.3f} to {:.3f})",
                                  run.skew ? fmt::format("{:.1f}%", 100 * *run.skew) : "-",
                                  least->cpu.count(), most->cpu.count()),
                      kMailWidth);
}

bool IsSum(const record::Process& process) { return !process.pid && process.count > 0; }

std::string WatchLines(const record::Run& run) {
  std::string lines;
  if (run.idle_while_waiting) {
    lines += Fill(fmt::format("A CPU stood idle while a thread waited for one: {:.3f} CPU seconds",
                              run.idle_while_waiting->count()),
                  kMailWidth);
  }
  if (const auto& shared = run.shared_cpu) {
    Strings pids;
    for (const int pid : shared->pair) pids.push_back(std::to_string(pid));
    lines += Fill(fmt::format("Two threads stayed on one CPU: median {:.3f} s, longest {:.3f} s",
                              shared->median.count(), shared->longest.count()),
                  kMailWidth);
    if (!pids.empty()) lines += Fill("The longest together: PIDs " + Listed(pids), kMailWidth);
  }
  return lines.empty() ? lines : '\n' + lines;
}

}  // namespace

std::string RankTables(const record::Run& run, RankRows rows) {
  if (run.ranks.empty()) return "";
  std::vector<record::Rank> listed = run.ranks;
  if (rows == RankRows::kExtremes) {
    const int boss = std::ranges::min_element(listed, {}, &record::Rank::useful)->rank;
    listed = ExtremeRows(listed, [&](const record::Rank& rank) {
      return rank.rank == boss && run.has_boss.value_or(false);
    });
    std::ranges::sort(listed, {}, &record::Rank::rank);
  }
  Strings parts = {RankTopTable(run, listed)};
  // Beyond a screenful, a second row for every rank would bury the rest.
  if (rows == RankRows::kAll && listed.size() > kScreenful) listed.resize(kScreenful);
  parts.push_back(RankWaitTable(run, listed));
  if (record::ContentionOf(run)) {
    if (run.budget && run.wall > Seconds(0)) parts.push_back(RunBudgetTable(run));
    parts.push_back(ShareLines(run));
  }
  return Join(parts, "\n");
}

std::string ProcessTable(const record::Run& run) {
  if (run.processes.empty()) return "";
  constexpr std::string_view kRow =
      "{:>7} {:>7} {:>5} {:>5} {:>5} {:>5} {:>5} {:>6} {:>3} {:.15}\n";
  std::string table = fmt::format(kRow, "PID", "TIME", "%CPU", "RES", "VCSW", "IVCSW", "MIGR",
                                  "QUEUE", "C", "COMMAND");
  const auto listed = ExtremeRows(run.processes, [&](const record::Process& process) {
    return run.shared_cpu && std::ranges::count(run.shared_cpu->pair, process.pid.value_or(0)) > 0;
  });
  for (const record::Process& process : listed) {
    table += fmt::format(
        kRow, IsSum(process) ? Fitted(process.count, 5) + " x" : Fitted(process.pid, 7),
        FittedTime(process.cpu, 7), FittedShare(process.cpu, run.wall, 5),
        Resident(process.max_rss_bytes), Fitted(process.voluntary_switches, 5),
        Fitted(process.involuntary_switches, 5), Fitted(process.migrations, 5),
        FittedTime(process.run_queue_wait, 6), Fitted(process.last_cpu, 3), ToAscii(process.name));
  }
  table += LeftOutLine(run.processes.size() - listed.size(), "rows, with TIME between these");
  if (std::ranges::any_of(listed, IsSum)) {
    table += "A count in place of a PID marks the sum of short-lived processes.\n";
  }
  return table + WatchLines(run);
}

}  // namespace report
