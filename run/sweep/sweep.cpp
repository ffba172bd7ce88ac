#include "run/sweep/sweep.h"

#include <fmt/format.h>

#include <iostream>
#include <memory>
#include <utility>

#include "run/base/flag_values.h"
#include "run/base/shell_text.h"
#include "run/base/text.h"
#include "run/process/signals.h"
#include "run/record/identity.h"
#include "run/report/report.h"
#include "run/sweep/machine/advice.h"
#include "run/sweep/machine/check.h"
#include "run/sweep/machine/preflight.h"
#include "run/sweep/rounds.h"
#include "run/sweep/say.h"
#include "run/sweep/workloads/command_work.h"
#include "run/sweep/workloads/reverb_work.h"

namespace sweep {
namespace {

using base::ExitStatus;
using enum base::ExitStatus;

void FillDefaults(Options& options, const Machine& machine) {
  if (options.variants.empty()) options.variants = DefaultVariants(machine.kernel);
  if (options.command.argv.empty() || TakesCount(options.command)) {
    if (!options.counts) options.counts = DefaultCounts(machine.counts());
  } else if (std::exchange(options.counts, std::nullopt)) {
    Say("warning: the command has no {n}, so -n does nothing");
  }
  if (options.scheduler_name && !machine.scheduler.inferred &&
      *options.scheduler_name != machine.scheduler.name) {
    throw base::UsageError(
        fmt::format("--scheduler only corrects a guess, and this kernel says that it "
                    "runs {}; for a name of your own use --label",
                    machine.scheduler.name));
  }
}

std::unique_ptr<Work> MakeWork(const Options& options, const Machine& machine,
                               const ResultsFolder* results) {
  if (options.command.argv.empty()) return std::make_unique<ReverbWork>(options, machine, results);
  return std::make_unique<CommandWork>(options, machine);
}

std::string PlanSummary(const Plan& plan, const Block& block, const Forecast& forecast,
                        int warmups) {
  std::vector<std::size_t> due = block.DueFrom(0);
  if (due.empty()) return "This block is complete; --again adds another.\n";
  const std::size_t runs = due.size();
  due.insert(due.end(), warmups, std::size_t{due.front()});
  const auto time = forecast.TimeFor(due);
  const bool until_clear = plan.sweep.rule == record::StoppingRule::kUntilClear;
  return fmt::format(
      "{} under {}: {} of {}{}.\n{}{}.\n",
      block.GoodRuns() > 0 ? "Going on with a block" : "A new block",
      plan.configurations.front().planned.scheduler, base::Counted(runs, "run"),
      base::Counted(plan.configurations.size(), "configuration"),
      until_clear ? " to the next look" : "",
      time ? "This will take about " + RoughDuration(*time)
           : "The first run will show how long it takes",
      until_clear && time ? ", and up to four times that if the answer is unclear" : "");
}

void PrintJobs(const Plan& plan, const Work& work) {
  for (std::size_t i = 0; i < plan.configurations.size(); ++i) {
    const process::Job job = work.JobFor(plan.configurations[i]);
    std::cout << "\n# " << Caption(plan, i) << '\n';
    if (job.private_folder) {
      for (const auto& [name, text] : job.private_folder->files) {
        std::cout << "# " << name << ", in a folder that is new for each run: " << text;
      }
    }
    std::cout << base::ShellCommand(job.argv) << '\n';
  }
}

ExitStatus Sweep(Options options, host::Kernel& kernel) {
  std::optional<ResultsFolder> results;
  std::optional<SysctlJournal> journal;
  if (!options.dry_run && !options.check) {
    results.emplace(options.out);
    // Before the machine is described, which would take a leftover for the default.
    journal.emplace(kernel);
  }
  const Machine machine(kernel);
  FillDefaults(options, machine);
  if (options.check) return Check(options, machine) ? kSuccess : kFailure;

  const auto work = MakeWork(options, machine, results ? &*results : nullptr);
  CheckSettings(options, kernel, *work, journal ? &*journal : nullptr);
  const Plan plan = MakePlan(options, machine, *work);
  const std::string& workload_id = plan.configurations.front().planned.workload.id;
  const std::vector<record::Run> earlier = EarlierRuns(options.out);
  Block block(plan, machine.host.boot_id, earlier, options.again);
  Forecast forecast(plan, *work, earlier);

  (options.dry_run ? std::cout : std::cerr) << PlanSummary(plan, block, forecast, options.warmups);
  for (const std::string& doubt : Doubts(machine, record::ThisBuild())) Say("warning: " + doubt);
  if (const auto warning = UnchangedSchedulerWarning(earlier, workload_id, machine)) {
    Say("warning: " + *warning);
  }
  if (options.dry_run) {
    PrintJobs(plan, *work);
    return kSuccess;
  }

  Runner runner(machine, *work, *journal, earlier);
  Rounds rounds(plan, block, runner, forecast, *results);
  rounds.WarmUp(options.warmups);
  const int failures = rounds.RunAll();
  const report::FolderReport report = report::ReportOn(options.out);
  std::cout << report.whole << std::flush;
  if (report.fault) throw std::runtime_error(options.out.string() + ": " + *report.fault);
  std::cerr << '\n';
  if (failures > 0) {
    Say(fmt::format("{} of the runs did not count; the same command makes them again", failures));
    return kFailure;
  }
  std::cerr << NextSteps(EarlierRuns(options.out), workload_id, machine, options.out);
  return kSuccess;
}

}  // namespace

ExitStatus Main(const std::vector<std::string>& arguments, host::Kernel& kernel) {
  try {
    auto options = ParseOptions(arguments);
    if (!options) return kSuccess;
    process::CatchStopSignals();
    return Sweep(std::move(*options), kernel);
  } catch (const base::UsageError& error) {
    Say(error.what());
    return kWrongCall;
  } catch (const reverb::InputError& error) {
    Say(error.what());
    return error.source() == reverb::InputError::Source::kFlag ? kWrongCall : kFailure;
  } catch (const std::exception& error) {
    Say(error.what());
    return kFailure;
  }
}

}  // namespace sweep
