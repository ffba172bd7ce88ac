#pragma once

#include <map>
#include <optional>
#include <string>

#include "run/host/kernel.h"

namespace host {

/// Made before a run and asked after it: did the ground shift in between?
class Watch {
 public:
  explicit Watch(const Kernel& kernel);

  const SchedulerIdentity& scheduler() const { return scheduler_; }
  const std::map<std::string, std::string>& tunables() const { return tunables_; }

  /// Why the run does not count.
  std::optional<std::string> Disturbance() const;

 private:
  const Kernel& kernel_;
  SchedulerIdentity scheduler_;
  std::map<std::string, std::string> tunables_;
  std::optional<double> quota_;
  std::optional<std::string> scaling_;
  std::optional<record::Seconds> suspended_;
  std::optional<std::size_t> suspend_witness_;
};

}  // namespace host
