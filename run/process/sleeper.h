#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>

#include "run/host/scheduling.h"
#include "run/measure/watch/wakeups.h"
#include "run/process/descriptor.h"

namespace process {

/// For --latency: a process that only sleeps and wakes. It dies with its parent.
class Sleeper {
 public:
  /// Throws std::runtime_error if it cannot have this scheduling.
  explicit Sleeper(const std::optional<host::Scheduling>& scheduling);
  Sleeper(const Sleeper&) = delete;
  Sleeper& operator=(const Sleeper&) = delete;
  ~Sleeper();

  void Start() const { gate_.writer.Write("."); }

  /// Later wake-ups do not count, and one that is overdue counts as if it came now.
  void Stop() { wakeups_->EndAt(measure::Clock::now()); }

  /// After Stop: waits for it to end. False if something else had ended it.
  bool Join();

  std::optional<record::Wakeup> Summary() const { return wakeups_->Summary(); }

 private:
  std::shared_ptr<measure::Wakeups> wakeups_;  ///< In memory that both processes share.
  Pipe gate_;
  pid_t pid_ = 0;
};

}  // namespace process
