#include "run/sweep/workloads/mpi_work.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "run/base/flag_values.h"
#include "run/base/text.h"
#include "run/host/syscalls.h"
#include "run/sweep/workloads/mpi_accounts.h"
#include "run/sweep/workloads/mpi_trace.h"

namespace sweep {
namespace {

void CheckMpiCommand(const CommandOptions& command) {
  if (command.server_pid) throw base::UsageError("--server does not go with --mpi");
  const std::string program = std::filesystem::path(command.argv[0]).stem();
  if (base::IsAnyOf(program, {"mpirun", "mpiexec", "orterun", "prterun", "srun"})) {
    throw base::UsageError(
        fmt::format("--mpi launches the program itself, so leave {} out of the command; -n sets "
                    "the ranks, and --mpirun-args passes other arguments",
                    program));
  }
  if (std::ranges::count(command.argv, ":") > 0) {
    throw base::UsageError("mpirun would take ':' for the start of a second program");
  }
}

bool IsTraced(const record::Run& planned) {
  return std::ranges::count(planned.probes, record::Probe::kTrace) > 0;
}

std::string PutLastIn(const char* variable, const std::string& item) {
  const char* others = std::getenv(variable);
  const bool is_alone = others == nullptr || *others == '\0';
  return fmt::format("{}={}{}{}", variable, is_alone ? "" : others, is_alone ? "" : ":", item);
}

/// For the ranks, and not for mpirun.
base::Strings RankEnvironment(const std::filesystem::path& library,
                              const std::filesystem::path& private_folder) {
  base::Strings settings = {
      fmt::format("{}={}", pmpi::kFolderVariable, private_folder.string()),
      // The program's scratch files belong where they always go, and not in memory.
      "TMPDIR=" + std::filesystem::temp_directory_path().string()};
  // The loader splits LD_PRELOAD at blanks, but not its search path.
  if (base::Contains(library.string(), " ")) {
    settings.push_back(PutLastIn("LD_LIBRARY_PATH", library.parent_path()));
    settings.push_back(PutLastIn("LD_PRELOAD", library.filename()));
  } else {
    settings.push_back(PutLastIn("LD_PRELOAD", library));
  }
  return settings;
}

}  // namespace

MpiWork::MpiWork(const Options& options, const Machine& machine)
    : options_(options),
      machine_(machine),
      command_(options),
      counts_(ParseCounts(options.counts.value(), machine.counts())),
      library_(host::OwnExecutable().parent_path().parent_path() /
               "lib/reverbmp/libreverb-pmpi.so"),
      launch_(options, machine, counts_.back()) {
  CheckMpiCommand(options.command);
  process::Require(access(library_.c_str(), R_OK) == 0, "--mpi needs " + library_.string());
}

std::vector<record::Run> MpiWork::Planned(const record::Run& base) const {
  record::Run planned = base;
  planned.workload = command_.Identity();
  planned.kind = record::Kind::kMpi;
  std::vector<record::Run> runs;
  runs.reserve(counts_.size());
  for (const int n : counts_) runs.push_back(launch_.WithRanks(planned, n));
  return runs;
}

void MpiWork::Admit(const Variant& variant) const {
  if (variant.scheduling.policy == record::Policy::kRoundRobin && !options_.timeout) {
    throw std::runtime_error("real-time ranks can starve the machine, so give a --timeout");
  }
}

process::Job MpiWork::JobFor(const Configuration& configuration) const {
  process::Job job = launch_.JobFor(configuration);
  for (const std::string& setting : RankEnvironment(library_, job.private_folder.value().path)) {
    job.argv.insert(job.argv.end(), {"-x", setting});
  }
  if (IsTraced(configuration.planned)) AskForTraces(configuration.planned.n.value(), job);
  const base::Strings program = command_.Argv(configuration.planned.n);
  job.argv.insert(job.argv.end(), program.begin(), program.end());
  command_.Equip(job);
  return job;
}

Attempt MpiWork::Execute(const Configuration& configuration) const {
  const record::Run& planned = configuration.planned;
  if (auto failure = command_.FailureToPrepare(planned)) return *failure;
  const process::Job job = JobFor(configuration);
  MpiListener listener(job.private_folder.value().path, planned.n.value(), machine_.cpus,
                       IsTraced(planned));
  const process::JobResult result = process::RunJob(job);
  const HeardFromRanks heard = listener.Finish();

  record::Run run = planned;
  std::optional<std::string> trace;
  NoteLaunch(job, result, run);
  const bool launch_failed = process::WhyFailed(result, "").has_value();
  if (const auto cause = WhyNotMeasured(heard, launch_failed)) {
    if (launch_failed && result.usage.ending == process::Ending::kExited) {
      run.reason = fmt::format("mpirun exited with status {}: {}", result.usage.code, *cause);
    }
    Reject(run, record::Status::kFailed, *cause);
  } else if (!launch_failed) {
    record::Run measured = run;
    const measure::Readings readings = AddMpiAccounts(heard, measured);
    if (const auto fault = WhyNotAsAsked(configuration, measured)) {
      Reject(run, record::Status::kInvalid, *fault);
    } else {
      run = measured;
      if (IsTraced(planned)) trace = MpiTrace(run.workload.name, readings, heard, result);
    }
  }
  Attempt attempt = command_.Finish(run, result);
  if (trace) attempt.files[kTraceSuffix] = std::move(*trace);
  return attempt;
}

}  // namespace sweep
