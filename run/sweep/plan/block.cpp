#include "run/sweep/plan/block.h"

#include <algorithm>
#include <random>

#include "run/record/identity.h"
#include "run/stats/shuffle.h"
#include "run/stats/until_clear.h"

namespace sweep {

Block::Block(const Plan& plan, const std::optional<std::string>& boot_id,
             const std::vector<record::Run>& earlier, bool again)
    : plan_(plan),
      sweep_(plan.sweep),
      progress_(plan.configurations.size()),
      settled_(plan.comparisons.size()) {
  const auto latest = std::find_if(earlier.rbegin(), earlier.rend(), [&](const record::Run& run) {
    return run.sweep && run.host && run.host->boot_id == boot_id &&
           (run.sweep->plan == plan.sweep.plan || run.sweep->id == plan.inherited_block);
  });
  const bool resume = latest != earlier.rend() && !again;
  sweep_.id = resume ? latest->sweep->id : record::NewId();
  sweep_.seed = resume ? latest->sweep->seed : std::random_device()();
  for (const record::Run& run : earlier) Note(run);
}

record::Sweep Block::SweepOf(int round) const {
  record::Sweep sweep = sweep_;
  sweep.round = round;
  return sweep;
}

int Block::MostRounds() const {
  return sweep_.rule == record::StoppingRule::kFixed ? plan_.repeats : stats::kMostRunsUntilClear;
}

std::vector<bool> Block::StillNeeded(int round) const {
  const bool before_any_look = round < static_cast<int>(stats::kLooks.front().runs);
  std::vector<bool> needed(progress_.size(),
                           sweep_.rule == record::StoppingRule::kFixed || before_any_look);
  for (std::size_t i = 0; i < settled_.size(); ++i) {
    if (!settled_[i]) needed[plan_.comparisons[i].of] = needed[plan_.comparisons[i].over] = true;
  }
  return needed;
}

std::vector<std::size_t> Block::Due(int round) const {
  const std::vector<bool> needed = StillNeeded(round);
  auto order = stats::ShuffledOrder(progress_.size(), (std::uint64_t{sweep_.seed} << 32) + round);
  std::erase_if(order,
                [&](std::size_t i) { return !needed[i] || progress_[i].rounds.contains(round); });
  return order;
}

std::vector<std::size_t> Block::DueFrom(int round) const {
  const auto is_look = [&](int rounds_done) {
    return sweep_.rule == record::StoppingRule::kUntilClear &&
           std::ranges::count(stats::kLooks, static_cast<std::size_t>(rounds_done),
                              &stats::Look::runs) > 0;
  };
  std::vector<std::size_t> all;
  while (round < MostRounds()) {
    const std::vector<std::size_t> due = Due(round++);
    all.insert(all.end(), due.begin(), due.end());
    if (is_look(round) && !all.empty()) break;
  }
  return all;
}

std::vector<std::size_t> Block::WarmUps(int runs) const {
  std::vector<std::size_t> due = DueFrom(0);
  // Lock-step warms the machine no better, and takes longer.
  const auto has_steps = [&](std::size_t i) {
    return plan_.configurations[i].planned.steps.has_value();
  };
  if (!std::ranges::all_of(due, has_steps)) std::erase_if(due, has_steps);
  std::vector<std::size_t> chosen;
  for (int run = 0; run < runs && !due.empty(); ++run) chosen.push_back(due[run % due.size()]);
  return chosen;
}

void Block::Note(const record::Run& run) {
  if (run.status != record::Status::kOk || !run.sweep || run.sweep->id != sweep_.id) return;
  for (std::size_t i = 0; i < progress_.size(); ++i) {
    if (!IsOf(run, plan_.configurations[i]) ||
        !progress_[i].rounds.insert(run.sweep->round).second || settled_.empty()) {
      continue;
    }
    progress_[i].runs.push_back(run);
    progress_[i].runs.back().ranks = {};
    for (std::size_t pair = 0; pair < settled_.size(); ++pair) {
      const auto [of, over, verdicts] = plan_.comparisons[pair];
      if (of == i || over == i)
        settled_[pair] = analysis::IsSettled(progress_[of].runs, progress_[over].runs);
    }
  }
}

std::size_t Block::GoodRuns() const {
  std::size_t count = 0;
  for (const Progress& progress : progress_) count += progress.rounds.size();
  return count;
}

}  // namespace sweep
