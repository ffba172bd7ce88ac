// A command that runs beside the job, and of which nothing is left afterwards.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "run/process/descriptor.h"
#include "run/sweep/variants/guard.h"

namespace sweep {

/// A forked keeper reads the helper's output, and ends all of its processes by INT, TERM and KILL
/// in turn: when asked to, or when the sweep dies. If the keeper dies too, a Guard does it.
class HelperProcess {
 public:
  struct Remains {
    std::string output;
    bool all_gone = true;
  };

  explicit HelperProcess(const std::string& command);
  HelperProcess(const HelperProcess&) = delete;
  HelperProcess& operator=(const HelperProcess&) = delete;
  ~HelperProcess();

  /// Such as "exited with status 1". Empty while it runs.
  std::optional<std::string> Ending();

  Remains End();

 private:
  std::string ReadLine() const;

  pid_t keeper_ = 0;
  process::Descriptor news_;  ///< Lines: the helper's PID, and its ending. Then its output.
  std::optional<Guard> guard_;
  std::optional<std::string> ending_;
};

}  // namespace sweep
