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
#include "run/sweep/workloads/hostfile.h"

namespace sweep {
namespace {

using record::Seconds;

constexpr const char* kHostfileName = "mf";
constexpr const char* kRecordName = "record.json";

/// In memory where the system has a folder for that: Open MPI's messages pass through its files.
std::filesystem::path NewPrivateFolder() {
  const bool in_memory =
      access("/dev/shm", W_OK) == 0 && host::FileSystemType("/dev/shm") == "tmpfs";
  const std::filesystem::path parent =
      in_memory ? "/dev/shm" : std::filesystem::temp_directory_path();
  return parent / ("reverb-" + record::NewId());
}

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
          own_.program.value_or(host::OwnExecutable().parent_path() / "reverbmp"))) {
  process::Require(access(program_.c_str(), X_OK) == 0, "cannot run " + program_);
  CheckMemory();
  CheckSlots();
  launcher_ = FindLauncher(own_.mpirun, machine.kernel);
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

void ReverbWork::CheckSlots() {
  if (!own_.hostfile) return;
  slots_ = ReadHostfile(*own_.hostfile, {machine_.host.name, machine_.counts().cores});
  if (*slots_ >= counts_.back()) return;
  throw std::runtime_error(
      fmt::format("{0} has too few slots: {1}, for n = {2}; write 'localhost slots={2}' or leave "
                  "out --hostfile",
                  *own_.hostfile, *slots_, counts_.back()));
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
  planned.build.value().mpi = "Open MPI v" + launcher_.version;
  std::vector<record::Run> runs;
  for (const record::Dispatch dispatch : own_.dispatches) {
    planned.dispatch = dispatch;
    for (const record::Wait wait : own_.waits) {
      planned.wait = wait;
      for (const std::int64_t cells : task_sizes_) {
        planned.cells_per_task = cells;
        for (const int n : counts_) {
          planned.n = n;
          // With a single core, a rank that is bound to it has the same CPUs as one that is not.
          const int cores = machine_.counts().cores;
          planned.bind = n <= cores && cores > 1 ? own_.bind : record::Bind::kNone;
          runs.push_back(planned);
        }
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
  const std::filesystem::path folder = NewPrivateFolder();
  auto argv = LaunchArguments(launcher_, {.ranks = ranks,
                                          .bind = planned.bind.value(),
                                          .hostfile = folder / kHostfileName,
                                          .private_folder = folder,
                                          .extra_arguments = own_.mpirun_args});
  argv.push_back(program_);
  Extend(argv, KeyFlags());
  Extend(argv, {"--cells_per_task", std::to_string(planned.cells_per_task.value()), "--dispatch",
                std::string(Name(planned.dispatch.value())), "--wait",
                std::string(Name(planned.wait.value())), "--json", folder / kRecordName});
  process::Job job = BasicJob(configuration, argv);
  // At worst every task waits out a long slice of every rank that shares its CPU.
  const Seconds slice =
      configuration.variant.scheduling.slice.value_or(std::chrono::milliseconds(100));
  const double tasks =
      static_cast<double>(reverb::CellCount(input_)) / static_cast<double>(*planned.cells_per_task);
  const Seconds stalls =
      ranks + planned.load > planned.cpus ? slice * tasks / planned.cpus.value() : Seconds(0);
  job.timeout =
      options_.timeout.value_or(Seconds(60 + 2 * ranks) + 20 * *Estimate(planned) + 2 * stalls);
  job.private_folder = {
      .path = folder,
      .files = {{kHostfileName, fmt::format("localhost slots={}\n", slots_.value_or(ranks))}},
      .result_file = kRecordName};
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
  const bool failed_in_launch = run.status == record::Status::kOk;
  NoteJob(job, result, run);
  if (const auto remedy = ExplainFailure(result.err + result.out);
      remedy && failed_in_launch && run.status == record::Status::kFailed &&
      result.usage.ending == process::Ending::kExited) {
    *run.reason += ": " + *remedy;
  }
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
  if (own_.bind != defaults.bind) Extend(argv, {"--bind", std::string(Name(own_.bind))});
  if (!own_.mpirun_args.empty()) {
    argv.push_back(fmt::format("--mpirun-args={}", fmt::join(own_.mpirun_args, " ")));
  }
  return base::ShellCommand(argv);
}

std::optional<std::string> WhyNotAsAsked(const Configuration& asked, const record::Run& got) {
  const record::Run& planned = asked.planned;
  if (got.n != planned.n) {
    return fmt::format(
        "the job had a world size of {}, not {}; use the mpirun of the MPI that "
        "reverbmp was built with ({})",
        got.n.value_or(0), planned.n.value(),
        got.build.value_or(record::Build{}).mpi.value_or("unknown"));
  }
  if (got.workload.id != planned.workload.id)
    return "reverbmp did other work; rebuild both programs";
  if (got.bind != planned.bind || got.cpus != planned.cpus) {
    return fmt::format(
        "unexpected binding: asked for '{}' on {} CPUs, and the ranks had '{}' on {}; "
        "look for a binding in --mpirun-args or in Open MPI's settings",
        Name(planned.bind.value()), planned.cpus.value(),
        Name(got.bind.value_or(record::Bind::kNone)), got.cpus.value_or(0));
  }
  if (got.mpi_yields.value_or(false)) {
    return "Open MPI yielded the CPU while waiting; leave --oversubscribe out of --mpirun-args";
  }
  for (const record::Rank& rank : got.ranks) {
    host::Scheduling actual{.policy = rank.policy, .nice = rank.nice, .priority = rank.priority};
    if (rank.slice) actual.slice = std::chrono::round<std::chrono::nanoseconds>(*rank.slice);
    if (const auto mismatch = host::Mismatch(asked.variant.scheduling, actual)) {
      return fmt::format("in rank {}: {}", rank.rank, *mismatch);
    }
  }
  return std::nullopt;
}

}  // namespace sweep
