// What a command of the user's is, however it is launched and measured.
#pragma once

#include "run/sweep/options.h"
#include "run/sweep/workloads/metric.h"
#include "run/sweep/workloads/work.h"

namespace sweep {

class UserCommand {
 public:
  explicit UserCommand(const Options& options);

  record::Workload Identity() const;

  /// With {n} replaced.
  std::vector<std::string> Argv(std::optional<int> n) const;

  /// Gives the job its --chdir, --timeout and --metric.
  void Equip(process::Job& job) const;

  /// Runs --prepare.
  std::optional<Attempt> FailureToPrepare(const record::Run& planned) const;

  /// After NoteJob: adds the metrics and the log.
  Attempt Finish(record::Run run, const process::JobResult& result) const;

  std::string RepeatCommand(const std::vector<std::string>& common_flags) const;

 private:
  const Options& options_;
  const CommandOptions& own_;
  std::filesystem::path folder_;
  std::vector<MetricReader> metrics_;
};

/// Whether {n} occurs in the command.
bool TakesCount(const CommandOptions& command);

}  // namespace sweep
