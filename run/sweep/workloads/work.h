// What a sweep runs: reverbmp, or a command of the user's.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/process/job.h"
#include "run/record/record.h"
#include "run/sweep/variants/variant.h"

namespace sweep {

/// One point of a sweep.
struct Configuration {
  Variant variant;
  record::Run planned;  ///< Its record as far as it is known beforehand: the work and every axis.
};

struct Attempt {
  record::Run run;
  std::optional<std::string> log;  ///< Output to keep beside the record.
  /// More to keep beside it, by what follows the run's id in the file's name.
  std::map<std::string, std::string> files;
};

inline constexpr const char* kTraceSuffix = ".trace.json";

class Work {
 public:
  virtual ~Work() = default;

  /// A copy of `base` for each n and each combination of this work's own axes.
  virtual std::vector<record::Run> Planned(const record::Run& base) const = 0;

  /// Throws if this work cannot be done under the variant, though the kernel has it.
  virtual void Admit(const Variant& variant) const = 0;

  /// From launch to exit, if it can be told before a first run.
  virtual std::optional<record::Seconds> Estimate(const record::Run& planned) const = 0;

  virtual process::Job JobFor(const Configuration& configuration) const = 0;

  /// Runs it. A failure is a record with that status, not an exception.
  virtual Attempt Execute(const Configuration& configuration) const = 0;

  /// A shell command for the same work elsewhere, given the flags that any sweep has.
  virtual std::string RepeatCommand(const std::vector<std::string>& common_flags) const = 0;
};

/// A job with the configuration's scheduling, load and probes.
process::Job BasicJob(const Configuration& configuration, std::vector<std::string> argv);

/// Fills in what any job tells: the command, what its probes saw and, if it failed, why.
void NoteJob(const process::Job& job, const process::JobResult& result, record::Run& run);

/// Keeps the first reason that a run was given.
void Reject(record::Run& run, record::Status status, std::string reason);

}  // namespace sweep
