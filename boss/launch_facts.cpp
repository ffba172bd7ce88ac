#include "boss/launch_facts.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "run/host/syscalls.h"

namespace boss {
namespace {

std::optional<int> LauncherNumber(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? std::nullopt : std::optional(std::atoi(text));
}

}  // namespace

host::CpuSet JobCpus(const std::vector<worker::Hello>& ranks) {
  // Without a launcher the parent is just a shell, whose mask is nothing to us.
  host::CpuSet cpus;
  if (LauncherNumber("OMPI_COMM_WORLD_LOCAL_SIZE")) cpus = host::AllowedCpus(getppid());
  for (const worker::Hello& rank : ranks) cpus |= rank.allowed_cpus;
  return cpus;
}

std::optional<bool> MpiYields() {
  // The parameter mpi_yield_when_idle will not do: Open MPI 5 overrides it when oversubscribed.
  const void* yields = dlsym(RTLD_DEFAULT, "opal_progress_yield_when_idle");
  return yields == nullptr ? std::nullopt : std::optional(*static_cast<const bool*>(yields));
}

std::string MpiLibrary() {
  std::string version(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
  int length = 0;
  MPI_Get_library_version(version.data(), &length);
  // What follows the first comma names the user and host that built it.
  return version.substr(0, version.find_first_of(std::string_view(",\n\0", 3)));
}

std::optional<std::string> LaunchFault() {
  const int ranks = worker::RankCount();
  if (LauncherNumber("OMPI_COMM_WORLD_LOCAL_SIZE").value_or(ranks) != ranks) {
    return "all ranks must run on one machine; list only localhost in the hostfile";
  }
  if (ranks == 1 && LauncherNumber("PMI_SIZE") > 1) {
    return fmt::format("another MPI's launcher, such as MPICH's, started this; use that of {}",
                       MpiLibrary());
  }
  return std::nullopt;
}

}  // namespace boss
