// Makes single runs: puts the variant in force, watches the machine, and judges the record.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "run/sweep/machine/machine.h"
#include "run/sweep/variants/sysctl_journal.h"
#include "run/sweep/workloads/work.h"

namespace sweep {

/// Runs of the same work must give the same result.
class ChecksumJudge {
 public:
  /// Empty if the run agrees with those before it, which it then joins.
  std::optional<std::string> Disagreement(const record::Run& run);

 private:
  std::map<std::string, double> by_work_;
  std::map<std::string, double> by_block_;
};

class Runner {
 public:
  Runner(const Machine& machine, const Work& work, SysctlJournal& journal,
         const std::vector<record::Run>& earlier);

  /// Throws if the machine is no longer as the sweep found it, or a sysctl will not change.
  Attempt Run(const Configuration& configuration, const record::Sweep& sweep);

 private:
  Setting& CommandSettingOf(const Variant& variant);

  const Machine& machine_;
  const Work& work_;
  SysctlJournal& journal_;
  ChecksumJudge checksums_;
  std::map<std::string, std::unique_ptr<Setting>> command_settings_;
  std::optional<std::string> not_restored_;
};

}  // namespace sweep
