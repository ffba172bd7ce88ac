#include "run/sweep/workloads/reverb_work.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "reverb/tables.h"
#include "reverb/tasks.h"
#include "run/base/shell_text.h"
#include "run/host/machine.h"
#include "run/host/syscalls.h"
#include "run/record/fairness.h"
#include "run/record/identity.h"
#include "run/record/names.h"
#include "run/record/read.h"
#include "run/sweep/say.h"

namespace sweep {
namespace {

using record::Seconds;

constexpr const char* kRecordName = "record.json";

template <class Enum>
std::string NameList(const std::vector<Enum>& values) {
  std::vector<std::string_view> names(values.size());
  std::ranges::transform(values, names.begin(), record::Name<Enum>);
  return fmt::format("{}", fmt::join(names, ","));
}

void Extend(std::vector<std::string>& words, const std::vector<std::string>& more) {
  words.insert(words.end(), more.begin(), more.end());
}

}  // namespace

ReverbWork::ReverbWork(const Options& options, const Machine& machine, const ResultsFolder* results)
    : options_(options),
      own_(options.reverb),
      machine_(machine),
      counts_(ParseCounts(options.counts.value(), machine.counts())),
      input_(reverb::Resolve(own_.input)),
      program_(std::filesystem::absolute(
          own_.program.value_or(host::OwnExecutable().parent_path() / "reverbmp"))),
      launch_(options, machine, counts_.back()) {
  process::Require(access(program_.c_str(), X_OK) == 0, "cannot run " + program_);
  CheckMemory();
  Size(results);
}

void ReverbWork::CheckMemory() const {
  const std::int64_t bytes = reverb::TableBytes(input_);
  if (const auto shortage = host::MemoryShortage(machine_.kernel, counts_.back(), bytes)) {
    throw std::runtime_error(*shortage);
  }
  if (host::MemoryShortage(machine_.kernel, 2 * counts_.back(), bytes)) {
    Say("warning: the job needs over half of the available memory, and paging would spoil it");
  }
}

void ReverbWork::Size(const ResultsFolder* results) {
  using namespace std::chrono_literals;
  const std::filesystem::path file = CalibrationFile(input_);
  const auto stored = ReadCalibration(options_.out / file);
  speed_ = stored ? *stored : Calibrate(input_, machine_.counts().cpus);
  if (!stored && results != nullptr) results->Save(file, CalibrationJson(speed_));

  const auto is_flag = [&](std::string_view key) {
    return std::ranges::count(own_.input.flags, key, &reverb::Setting::key) > 0;
  };
  const bool exact = own_.input.preset || own_.input.file || is_flag("pings");
  if (!exact) {
    // A load balancer acts about once a second, so on many CPUs a short run is a lottery.
    input_ = SizeRun(input_, own_.run_length.value_or(speed_.cpus <= 4 ? 3s : 30s), speed_);
  }
  task_sizes_ = own_.cells_per_task;
  for (const Seconds length : own_.task_lengths) {
    const std::int64_t cells = CellsPerTask(length, speed_);
    if (std::ranges::count(task_sizes_, cells) == 0) task_sizes_.push_back(cells);
  }
  if (task_sizes_.empty()) {
    task_sizes_.push_back(exact ? static_cast<std::int64_t>(input_.cells_per_task)
                                : CellsPerTask(10ms, speed_));
  }
}

std::vector<record::Run> ReverbWork::Planned(const record::Run& base) const {
  record::Run planned = base;
  planned.workload =
      record::ReverbWorkload(reverb::WorkKeys(input_), reverb::MatchingPresetName(input_));
  std::vector<record::Run> runs;
  for (const record::Dispatch dispatch : own_.dispatches) {
    planned.dispatch = dispatch;
    for (const record::Wait wait : own_.waits) {
      planned.wait = wait;
      for (const std::int64_t cells : task_sizes_) {
        planned.cells_per_task = cells;
        for (const int n : counts_) runs.push_back(launch_.WithRanks(planned, n));
      }
    }
  }
  return runs;
}

std::optional<Seconds> ReverbWork::Estimate(const record::Run& planned) const {
  const record::Contention contention = record::ContentionOf(planned).value();
  const Seconds useful = speed_.cell_time * reverb::CellCount(input_);
  const Seconds one_task = std::min(useful, speed_.cell_time * planned.cells_per_task.value());
  const double crowding = std::max(1.0, 1.0 * (contention.ranks + planned.load) / contention.cpus) /
                          std::max(1.0, 1.0 * contention.ranks / contention.cpus);
  // Real schedulers lose some time with more ranks than CPUs, and MPI must start and end.
  const double losses = contention.ranks > contention.cpus ? 1.3 : 1.0;
  const Seconds start_up(0.3 + 0.05 * contention.ranks / contention.cpus);
  return start_up + crowding * losses * std::max(one_task, record::IdealWall(useful, contention));
}

std::vector<std::string> ReverbWork::KeyFlags() const {
  const auto defaults = reverb::WorkKeys({});
  std::vector<std::string> flags;
  for (const auto& [key, value] : reverb::WorkKeys(input_)) {
    // Without --pings, a sweep would size the work afresh.
    if (value != defaults.at(key) || key == "pings") Extend(flags, {"--" + key, value});
  }
  return flags;
}

process::Job ReverbWork::JobFor(const Configuration& configuration) const {
  const record::Run& planned = configuration.planned;
  const int ranks = planned.n.value();
  process::Job job = launch_.JobFor(configuration);
  job.private_folder->result_file = kRecordName;
  const std::filesystem::path& folder = job.private_folder->path;
  std::vector<std::string>& argv = job.argv;
  argv.push_back(program_);
  Extend(argv, KeyFlags());
  Extend(argv, {"--cells_per_task", std::to_string(planned.cells_per_task.value()), "--dispatch",
                std::string(Name(planned.dispatch.value())), "--wait",
                std::string(Name(planned.wait.value())), "--json", folder / kRecordName});
  // At worst every task waits out a long slice of every rank that shares its CPU.
  const Seconds slice =
      configuration.variant.scheduling.slice.value_or(std::chrono::milliseconds(100));
  const double tasks =
      static_cast<double>(reverb::CellCount(input_)) / static_cast<double>(*planned.cells_per_task);
  const Seconds stalls =
      ranks + planned.load > planned.cpus ? slice * tasks / planned.cpus.value() : Seconds(0);
  job.timeout =
      options_.timeout.value_or(Seconds(60 + 2 * ranks) + 20 * *Estimate(planned) + 2 * stalls);
  return job;
}

Attempt ReverbWork::Execute(const Configuration& configuration) const {
  const process::Job job = JobFor(configuration);
  const process::JobResult result = process::RunJob(job);
  record::Run run = configuration.planned;
  std::optional<record::Run> got;
  try {
    got = record::ParseLine(result.result_file, record::Detail::kWhole).run;
  } catch (const record::FormatError& error) {
    Reject(run, record::Status::kInvalid,
           fmt::format("reverbmp's record is unusable: {}", error.what()));
  }
  if (got) {
    run = *got;
    if (const auto fault = WhyNotAsAsked(configuration, *got)) {
      // Filed under what was asked for, and without figures that would then be mislabelled.
      run = configuration.planned;
      Reject(run, record::Status::kInvalid, *fault);
    }
  }
  NoteLaunch(job, result, run);
  if (!run.wall) Reject(run, record::Status::kFailed, "mpirun succeeded, but left no record");
  return {.run = run};
}

std::string ReverbWork::RepeatCommand(const std::vector<std::string>& common_flags) const {
  std::vector<std::string> argv = {"reverb-sweep"};
  Extend(argv, common_flags);
  Extend(argv, KeyFlags());
  Extend(argv, {"--cells_per_task", fmt::format("{}", fmt::join(task_sizes_, ","))});
  const ReverbOptions defaults;
  if (own_.dispatches != defaults.dispatches)
    Extend(argv, {"--dispatch", NameList(own_.dispatches)});
  if (own_.waits != defaults.waits) Extend(argv, {"--wait", NameList(own_.waits)});
  Extend(argv, launch_.RepeatFlags());
  return base::ShellCommand(argv);
}

}  // namespace sweep
