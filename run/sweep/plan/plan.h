#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/analysis/stopping.h"
#include "run/sweep/machine/machine.h"
#include "run/sweep/options.h"
#include "run/sweep/workloads/work.h"

namespace sweep {

inline constexpr std::size_t kMaxConfigurations = 10'000;

/// What one command asks for on one machine.
struct Plan {
  std::vector<Configuration> configurations;
  std::vector<analysis::RunPair> comparisons;  ///< Of configurations; only for run-until-clear.
  int repeats = 1;
  base::Strings shared_words;  ///< Of those that can stand in a caption, the ones that all have.
  /// What every record of it says. The id, round and seed belong to a block.
  record::Sweep sweep;
  std::optional<std::string>
      inherited_block;  ///< The id of one that release 0.1.0 left unfinished.
};

/// Puts in the n and the variants that the call left out. Throws UsageError.
void FillDefaults(Options& options, const Machine& machine);

/// Throws UsageError if it is too large, or if run-until-clear has nothing to compare.
Plan MakePlan(const Options& options, const Machine& machine, const Work& work);

/// Whether `run` is of this configuration, whatever its block.
bool IsOf(const record::Run& run, const Configuration& configuration);

/// Such as "n=3 slice=100ms", with only the axes that vary in the plan.
std::string Caption(const Plan& plan, std::size_t configuration);

}  // namespace sweep
