#pragma once

#include <sys/types.h>

#include <vector>

#include "run/record/record.h"

namespace process {

/// Busy processes that stand for a second user of the machine. They die with their parent.
class Load {
 public:
  /// Throws std::runtime_error if they cannot have this nice level.
  Load(int count, int nice);
  Load(const Load&) = delete;
  Load& operator=(const Load&) = delete;
  ~Load() { Stop(); }

  /// Of them all, so far or until they were stopped.
  record::Seconds CpuTime() const;

  const std::vector<pid_t>& pids() const { return running_; }

  /// False if something else had ended one of them first.
  bool Stop();

 private:
  std::vector<pid_t> running_;
  record::Seconds cpu_of_stopped_{};
};

}  // namespace process
