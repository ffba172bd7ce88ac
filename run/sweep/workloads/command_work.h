#pragma once

#include "run/sweep/machine/machine.h"
#include "run/sweep/options.h"
#include "run/sweep/workloads/command_parts.h"
#include "run/sweep/workloads/work.h"

namespace sweep {

/// Any command, with {n} in its arguments replaced, and no shell in between.
class CommandWork final : public Work {
 public:
  CommandWork(const Options& options, const Machine& machine);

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
  Attempt Measure(const Configuration& configuration) const;

  const Options& options_;
  const CommandOptions& own_;
  const host::Kernel& kernel_;
  UserCommand command_;
  std::vector<std::optional<int>> counts_;
};

}  // namespace sweep
