#include "run/sweep/rounds.h"

#include <fmt/format.h>

#include <algorithm>

#include "run/process/signals.h"
#include "run/record/names.h"
#include "run/sweep/say.h"

namespace sweep {
namespace {

void StopIfAsked() {
  if (const auto signal = process::StopSignal()) {
    throw std::runtime_error(fmt::format("stopped by {}; the same command goes on from here",
                                         process::SignalName(*signal)));
  }
}

/// Reasons that differ only in times, ranks or statuses are alike.
std::string WithoutDigits(const record::Run& run) {
  std::string reason = run.reason.value_or("");
  std::erase_if(reason, [](char c) { return c >= '0' && c <= '9'; });
  return reason;
}

}  // namespace

Attempt Rounds::Make(std::size_t configuration, int round) {
  StopIfAsked();
  const auto start = std::chrono::steady_clock::now();
  Attempt attempt = runner_.Run(plan_.configurations[configuration], block_.SweepOf(round));
  if (attempt.run.status == record::Status::kOk) {
    forecast_.Note(configuration, std::chrono::steady_clock::now() - start);
  } else if (!process::StopSignal()) {
    line_.Clear();
    Say(fmt::format("{}: {}: {}", Caption(plan_, configuration), Name(attempt.run.status),
                    attempt.run.reason.value_or("")));
  }
  return attempt;
}

void Rounds::ShowProgress(const std::string& step, std::size_t configuration,
                          const std::vector<std::size_t>& ahead) const {
  const auto left = forecast_.TimeFor(ahead);
  const bool may_go_on = plan_.sweep.rule == record::StoppingRule::kUntilClear;
  line_.Show(fmt::format(
      "[{}] {}{}", step,
      left ? fmt::format("{} {}: ", RoughDuration(*left), may_go_on ? "to the next look" : "left")
           : "",
      Caption(plan_, configuration)));
}

void Rounds::WarmUp(int runs) {
  const std::vector<std::size_t> warm_ups = block_.WarmUps(runs);
  std::vector<std::size_t> ahead = block_.DueFrom(0);
  ahead.insert(ahead.begin(), warm_ups.begin(), warm_ups.end());
  for (const std::size_t configuration : warm_ups) {
    ShowProgress("warm-up", configuration, ahead);
    Make(configuration, 0);
    ahead.erase(ahead.begin());
  }
}

void Rounds::Keep(const Attempt& attempt) {
  const std::string& id = attempt.run.run_id;
  results_.Append(attempt.run);
  if (attempt.log) results_.Save(fmt::format("logs/{}.log", id), *attempt.log);
  if (attempt.run.status == record::Status::kOk && !attempt.files.contains(kTraceSuffix) &&
      std::ranges::count(attempt.run.probes, record::Probe::kTrace) > 0) {
    line_.Clear();
    Say(fmt::format("warning: run {} left no trace", id));
  }
  for (const auto& [suffix, text] : attempt.files) {
    results_.Save(suffix == kTraceSuffix ? fmt::format("traces/{}.json", id)
                                         : fmt::format("logs/{}{}", id, suffix),
                  text);
  }
}

void Rounds::StopIfHopeless(std::size_t runs_left) const {
  constexpr std::size_t kEnoughFailures = 3;
  if (failures_.size() != runs_made_ || (runs_made_ < kEnoughFailures && runs_left > 0)) return;
  const record::Run& last = failures_.back();
  if (!std::ranges::all_of(failures_, [&](const record::Run& run) {
        return WithoutDigits(run) == WithoutDigits(last);
      })) {
    return;
  }
  const std::string tail = last.stderr_tail.value_or("");
  throw std::runtime_error(fmt::format("stopping, since every run so far has failed alike: {}{}",
                                       last.reason.value_or(""),
                                       tail.empty() ? "" : "\nIts standard error ended:\n" + tail));
}

int Rounds::RunAll(const std::function<void()>& after_first_round) {
  for (int round = 0; round < block_.MostRounds(); ++round) {
    const std::vector<std::size_t> due = block_.Due(round);
    if (due.empty()) continue;
    std::vector<std::size_t> ahead = block_.DueFrom(round);
    for (const std::size_t configuration : due) {
      const std::size_t done = block_.GoodRuns() + failures_.size();
      ShowProgress(fmt::format("{}/{}", done + 1, done + ahead.size()), configuration, ahead);
      const Attempt attempt = Make(configuration, round);
      const record::Run& run = attempt.run;
      Keep(attempt);
      StopIfAsked();
      block_.Note(run);
      ahead.erase(ahead.begin());
      ++runs_made_;
      if (run.status != record::Status::kOk) failures_.push_back(run);
      StopIfHopeless(ahead.size());
    }
    if (round == 0 && !ahead.empty()) {
      line_.Clear();
      after_first_round();
    }
  }
  line_.Clear();
  return static_cast<int>(failures_.size());
}

}  // namespace sweep
