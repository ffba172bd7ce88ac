#include "run/sweep/workloads/mpi_launch.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "run/base/environment.h"
#include "run/base/text.h"
#include "run/host/syscalls.h"
#include "run/record/identity.h"
#include "run/record/names.h"
#include "run/sweep/workloads/hostfile.h"

namespace sweep {
namespace {

constexpr const char* kHostfileName = "mf";

/// In memory if possible: Open MPI's messages pass through its files.
std::filesystem::path PrivateFoldersParent() {
  const std::filesystem::path usual = std::filesystem::temp_directory_path();
  const char* runtime = std::getenv("XDG_RUNTIME_DIR");
  return FirstInMemory({"/dev/shm", usual, "/tmp", runtime == nullptr ? "" : runtime,
                        "/compat/linux/dev/shm"})
      .value_or(absolute(usual));
}

/// Open MPI takes any of its parameters from the environment, as do the two layers under it.
std::map<std::string, std::string> MpiEnvironment() {
  std::map<std::string, std::string> settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    const std::string_view name = base::Before(setting, "=");
    if (name != setting &&
        base::IsAnyOf(base::Before(setting, "_MCA_"), {"OMPI", "PMIX", "PRTE"})) {
      settings.emplace(name, setting.substr(name.size() + 1));
    }
  }
  return settings;
}

}  // namespace

MpiLaunch::MpiLaunch(const Options& options, const Machine& machine, int most_ranks)
    : asked_(options.reverb), cores_(machine.counts().cores) {
  if (asked_.hostfile) slots_ = ReadHostfile(*asked_.hostfile, {machine.host.name, cores_});
  if (slots_ && *slots_ < most_ranks) {
    throw std::runtime_error(
        fmt::format("{0} has too few slots: {1}, for n = {2}; write 'localhost slots={2}' or leave "
                    "out --hostfile",
                    *asked_.hostfile, *slots_, most_ranks));
  }
  launcher_ = FindLauncher(asked_.mpirun, machine.kernel);
}

record::Run MpiLaunch::WithRanks(record::Run planned, int n) const {
  planned.n = n;
  // With a single core, a rank that is bound to it has the same CPUs as one that is not.
  planned.bind = n <= cores_ && cores_ > 1 ? asked_.bind : record::Bind::kNone;
  planned.build.value().mpi = "Open MPI v" + launcher_.version;
  return planned;
}

process::Job MpiLaunch::JobFor(const Configuration& configuration) const {
  const int ranks = configuration.planned.n.value();
  const std::filesystem::path folder = PrivateFoldersParent() / ("reverb-" + record::NewId());
  process::Job job =
      BasicJob(configuration, LaunchArguments(launcher_, {.ranks = ranks,
                                                          .bind = *configuration.planned.bind,
                                                          .hostfile = folder / kHostfileName,
                                                          .private_folder = folder,
                                                          .extra_arguments = asked_.mpirun_args}));
  job.private_folder = {
      .path = folder,
      .files = {{kHostfileName, fmt::format("localhost slots={}\n", slots_.value_or(ranks))}}};
  return job;
}

std::optional<std::filesystem::path> FirstInMemory(
    const std::vector<std::filesystem::path>& folders) {
  for (const std::filesystem::path& folder : folders) {
    if (access(folder.c_str(), W_OK) == 0 && host::FileSystemType(folder) == "tmpfs") {
      return absolute(folder);
    }
  }
  return std::nullopt;
}

void DescribeLaunch(const Options& options, record::Sweep& sweep) {
  if (!options.command.argv.empty() && !options.command.mpi) return;
  sweep.mpirun_args = options.reverb.mpirun_args;
  sweep.mpi_environment = MpiEnvironment();
  sweep.shared_memory = host::FileSystemType(PrivateFoldersParent());
}

std::optional<std::string> WhyNotAsAsked(const Configuration& asked, const record::Run& got) {
  const record::Run& planned = asked.planned;
  if (got.n != planned.n) {
    return fmt::format(
        "the job had a world size of {}, not {}; use the mpirun of the MPI that "
        "{} was built with ({})",
        got.n.value_or(0), planned.n.value(), planned.workload.name,
        got.build.value_or(record::Build{}).mpi.value_or("unknown"));
  }
  if (got.workload.id != planned.workload.id)
    return "reverbmp did other work; rebuild both programs";
  if (got.bind != planned.bind || got.cpus != planned.cpus) {
    return fmt::format(
        "unexpected binding: asked for '{}' on {} CPUs, and the ranks had '{}' on {}; "
        "look for a binding in --mpirun-args, in Open MPI's settings or in OMP_PROC_BIND",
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

void NoteLaunch(const process::Job& job, const process::JobResult& result, record::Run& run) {
  const bool had_no_reason = run.status == record::Status::kOk;
  NoteJob(job, result, run);
  if (!had_no_reason || run.status != record::Status::kFailed ||
      result.usage.ending != process::Ending::kExited) {
    return;
  }
  if (const auto remedy = ExplainFailure(result.err + result.out)) *run.reason += ": " + *remedy;
}

}  // namespace sweep
