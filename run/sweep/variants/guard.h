// A last word that outlives the sweep, even one that is killed together with its forks.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "run/process/descriptor.h"
#include "run/record/record.h"

namespace sweep {

/// Starts `sh -c command` in a process group of its own, reading `in` and writing to `out`.
pid_t StartShell(const std::string& command, int in, int out);

/// "exited with status 1", or "was ended by signal 9 (Killed)".
std::string EndingText(int wait_status);

/// An sh that waits until every holder of the lifeline's writing end has gone, and then runs a
/// command. Being a separate program, it also survives a kill of all that is named reverb-sweep.
class Guard {
 public:
  Guard(const std::string& command, process::Pipe lifeline);
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard();

  /// Runs the command now, whatever signals the sweep has had. Returns how it failed.
  std::optional<std::string> Fire(record::Seconds patience);

  /// The command will never run.
  void Dismiss();

  /// The end of what the command printed.
  std::string Output() const;

 private:
  process::Descriptor lifeline_;
  process::Descriptor output_;  ///< A file, as a pipe would break when the sweep dies.
  pid_t pid_ = 0;
};

/// As much of an output's end as a record keeps.
std::string OutputTail(const std::string& output);

}  // namespace sweep
