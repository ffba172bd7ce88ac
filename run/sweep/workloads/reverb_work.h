#pragma once

#include <map>

#include "run/sweep/machine/machine.h"
#include "run/sweep/options.h"
#include "run/sweep/results_folder.h"
#include "run/sweep/workloads/mpi_launch.h"
#include "run/sweep/workloads/scenarios.h"
#include "run/sweep/workloads/work.h"

namespace sweep {

/// The reverbmp that a sweep with these options launches.
std::filesystem::path ReverbProgram(const ReverbOptions& asked);

/// reverbmp under mpirun.
class ReverbWork final : public Work {
 public:
  /// Checks the input, the memory and the launcher, and sizes the work. A new calibration is
  /// saved in `results` unless that is null.
  ReverbWork(const Options& options, const Machine& machine, const ResultsFolder* results);

  std::vector<record::Run> Planned(const record::Run& base) const override;
  void Admit(const Variant& /*variant*/) const override {}
  std::optional<record::Seconds> Estimate(const record::Run& planned) const override;
  process::Job JobFor(const Configuration& configuration) const override;
  Attempt Execute(const Configuration& configuration) const override;
  std::string RepeatCommand(const std::vector<std::string>& common_flags) const override;

 private:
  void CheckMemory() const;
  void Size(const ResultsFolder* results);
  const reverb::Input& InputOf(const record::Run& planned) const;
  const Calibration& Sizing() const { return own_.sizing ? *own_.sizing : speed_; }

  const Options& options_;
  const ReverbOptions& own_;
  const Machine& machine_;
  std::vector<int> counts_;
  reverb::Input input_;  ///< Before any sizing.
  std::string program_;
  MpiLaunch launch_;
  Calibration speed_;
  std::vector<Scenario> scenarios_;
  std::map<std::string, reverb::Input> inputs_;  ///< By the workload's id.
};

}  // namespace sweep
