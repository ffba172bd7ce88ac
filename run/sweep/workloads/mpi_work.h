#pragma once

#include "run/sweep/workloads/command_parts.h"
#include "run/sweep/workloads/mpi_launch.h"

namespace sweep {

/// The user's own MPI program, with the library of run/probes/pmpi preloaded into its ranks.
class MpiWork final : public Work {
 public:
  MpiWork(const Options& options, const Machine& machine);

  std::vector<record::Run> Planned(const record::Run& base) const override;
  void Admit(const Variant& variant) const override;
  std::optional<record::Seconds> Estimate(const record::Run& /*planned*/) const override {
    return std::nullopt;
  }
  process::Job JobFor(const Configuration& configuration) const override;
  Attempt Execute(const Configuration& configuration) const override;
  std::string RepeatCommand(const std::vector<std::string>& common_flags) const override {
    return command_.RepeatCommand(common_flags);
  }

 private:
  const Options& options_;
  const Machine& machine_;
  UserCommand command_;
  std::vector<int> counts_;
  std::filesystem::path library_;
  MpiLaunch launch_;
};

}  // namespace sweep
