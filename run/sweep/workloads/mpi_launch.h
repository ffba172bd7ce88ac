// How a sweep starts any MPI program, so that reverbmp and the user's own are launched alike.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/sweep/machine/machine.h"
#include "run/sweep/options.h"
#include "run/sweep/workloads/launcher.h"
#include "run/sweep/workloads/work.h"

namespace sweep {

class MpiLaunch {
 public:
  /// Throws unless there is an mpirun of Open MPI, with slots for `most_ranks`.
  MpiLaunch(const Options& options, const Machine& machine, int most_ranks);

  /// `planned` with this n, the binding that it gets, and the MPI's version.
  record::Run WithRanks(record::Run planned, int n) const;

  /// A job with a private folder, whose argv ends where the program's begins.
  process::Job JobFor(const Configuration& configuration) const;

 private:
  const ReverbOptions& asked_;
  int cores_;
  std::optional<int> slots_;
  Launcher launcher_;
};

/// The first of these that is a tmpfs in which we may write.
std::optional<std::filesystem::path> FirstInMemory(
    const std::vector<std::filesystem::path>& folders);

/// Fills in what a sweep's launches share, if it makes any.
void DescribeLaunch(const Options& options, record::Sweep& sweep);

/// Why what the ranks found is not the launch that was asked for.
std::optional<std::string> WhyNotAsAsked(const Configuration& asked, const record::Run& got);

/// NoteJob, with a remedy if mpirun's complaint is one that we know.
void NoteLaunch(const process::Job& job, const process::JobResult& result, record::Run& run);

}  // namespace sweep
