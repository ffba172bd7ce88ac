#include "run/sweep/workloads/launcher.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "run/base/text.h"
#include "run/host/proc_text.h"
#include "run/process/job.h"
#include "run/record/identity.h"

namespace sweep {
namespace {

std::string DefaultLauncher(const host::Kernel& kernel) {
  std::vector<std::filesystem::path> folders = kernel.LauncherFolders();
  folders.insert(folders.begin(), std::filesystem::path(record::BuildLauncher()).parent_path());
  for (const auto& folder : folders) {
    // Debian points plain mpirun at whichever MPI the owner prefers.
    for (const char* name : {"mpirun.openmpi", "mpirun"}) {
      if (folder.is_absolute() && access((folder / name).c_str(), X_OK) == 0) return folder / name;
    }
  }
  return "mpirun";
}

bool Mentions(const std::string& text, std::string_view phrase) {
  return text.find(phrase) != std::string::npos;
}

}  // namespace

Launcher FindLauncher(const std::optional<std::string>& choice, const host::Kernel& kernel) {
  const std::string path = choice.value_or(DefaultLauncher(kernel));
  const process::JobResult asked =
      process::RunJob({.argv = {path, "--version"}, .timeout = std::chrono::seconds(20)});
  if (const auto fault = process::WhyFailed(asked, path + " --version")) {
    throw std::runtime_error(*fault + "; install Open MPI, or name its mpirun with --mpirun");
  }
  const std::string answer = asked.out + asked.err;
  for (const std::string_view maker : {"(Open MPI) ", "(OpenRTE) "}) {
    const std::size_t at = answer.find(maker);
    if (at == std::string::npos) continue;
    const std::size_t start = at + maker.size();
    return {path, answer.substr(start, answer.find_first_of(" \n", start) - start)};
  }
  const std::string owner = Mentions(answer, "Intel")   ? "Intel MPI's launcher"
                            : Mentions(answer, "HYDRA") ? "MPICH's launcher"
                                                        : "not Open MPI's launcher";
  throw std::runtime_error(fmt::format(
      "{} is {} ('{:.60}'), whose figures would not compare; name Open MPI's with --mpirun", path,
      owner, answer.substr(0, answer.find('\n'))));
}

std::vector<std::string> LaunchArguments(const Launcher& launcher, const Launch& launch) {
  std::vector<std::string> argv = {launcher.path, "-n", std::to_string(launch.ranks)};
  const auto add = [&](std::vector<std::string> words) {
    argv.insert(argv.end(), words.begin(), words.end());
  };
  if (geteuid() == 0) add({"--allow-run-as-root"});
  // Spelled out, since Open MPI 4 by default binds to cores only up to two ranks.
  add({"--bind-to", launch.bind == record::Bind::kCores ? "core" : "none"});
  // Enough slots, and never --oversubscribe: that makes waiting ranks yield.
  add({"--hostfile", launch.hostfile, "--mca", "mpi_yield_when_idle", "0"});
  // Probing for networks would double the start-up.
  add({"--mca", "pml", "ob1", "--mca", "btl", "self,vader"});
  const bool version_5 = std::atoi(launcher.version.c_str()) >= 5;
  add({"--mca", version_5 ? "btl_sm_backing_directory" : "btl_vader_backing_directory",
       launch.private_folder});
  add(launch.extra_arguments);
  return argv;
}

std::optional<std::string> ExplainFailure(const std::string& output) {
  constexpr std::string_view kOwnPrefix = "reverbmp: ";
  for (std::size_t at = 0; (at = output.find(kOwnPrefix, at)) != std::string::npos; ++at) {
    std::string line = output.substr(at, output.find('\n', at) - at);
    if (!Mentions(line, "warning: ")) return line;
  }
  constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kRemedies = {{
      {"exited on signal", "a rank was killed; if not by you, look for a lack of memory"},
      {"not enough slots", "too few slots; raise them in the hostfile, or leave out --hostfile"},
      {"request was made to bind", "it cannot bind that many ranks; use --bind none"},
      {"listed multiple times", "--mpirun-args repeats an argument of ours; see --dry-run"},
      {"too many times", "--mpirun-args repeats an argument of ours; see --dry-run"},
      {"unknown option", "it does not know an argument; correct --mpirun-args"},
      {"unrecognized option", "it does not know an argument; correct --mpirun-args"},
      {"could not access or execute",
       "it cannot find the program; check its path and --mpirun-args"},
      {"could not find an executable", "it took a word of --mpirun-args for the program"},
      {"number of pipes", "too many ranks for the limit on open files; raise ulimit -n"},
      {"plm_rsh_agent", "it wants an ssh client even on one machine; install one"},
  }};
  // Open MPI folds its messages at varying places.
  const std::string unfolded = base::Join(base::SplitCopy(output), " ");
  for (const auto& [symptom, remedy] : kRemedies) {
    if (Mentions(unfolded, symptom)) return std::string(remedy);
  }
  return std::nullopt;
}

}  // namespace sweep
