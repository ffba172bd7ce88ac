// What the kernel says about itself and its scheduler, in terms that fit every OS.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/host/cpu_set.h"
#include "run/host/scheduling.h"
#include "run/record/record.h"

namespace host {

struct SchedulerIdentity {
  std::string name;
  bool inferred = false;  ///< From the kernel's version or other signs, which can mislead.
  std::string loads;      ///< Changes when a loadable scheduler comes or goes.

  bool operator==(const SchedulerIdentity&) const = default;
};

/// Summed over some CPUs, from the kernel's ticks. Stolen time counts as busy. Only differences
/// mean anything.
struct CpuTimes {
  record::Seconds busy{};
  record::Seconds idle{};
};

/// Both implementations compile everywhere, so that tests can run either against a fake tree.
class Kernel {
 public:
  virtual ~Kernel() = default;

  virtual SchedulerIdentity Scheduler() const = 0;

  /// The running scheduler's settings, without its counters.
  virtual std::map<std::string, std::string> Tunables() const = 0;

  /// The fields that come from the kernel alone.
  virtual record::Host Facts() const = 0;

  /// The governor or daemon that sets the CPUs' clocks, if any.
  virtual std::optional<std::string> FrequencyScaling() const = 0;

  virtual std::optional<CpuTimes> Ticks(const CpuSet& cpus) const = 0;

  /// The most CPUs' worth of time that this process's group may use.
  virtual std::optional<double> CpuQuota() const = 0;

  /// Whether the running scheduler is known to hold a process under this policy to that quota.
  virtual bool QuotaBinds(record::Policy policy) const = 0;

  /// Whether the CPU is first shared out between groups, and this process is not in ours. Its nice
  /// level then counts for nothing against our processes.
  virtual bool CompetesInOtherGroup(pid_t pid) const = 0;

  virtual std::optional<std::int64_t> AvailableMemoryBytes() const = 0;

  /// Grows by the time that the machine spends suspended. Only differences mean anything.
  virtual std::optional<record::Seconds> SuspendedTime() const = 0;

  /// Where setting the clock moves SuspendedTime too: a value that a suspend changes, and that
  /// setting the clock does not.
  virtual std::optional<std::size_t> SuspendWitness() const = 0;

  /// Why this kernel has no such setting, whatever the user's rights.
  virtual std::optional<std::string> WhyUnsupported(const Scheduling& scheduling) const = 0;

  /// What this kernel calls the sysctl. Throws std::runtime_error unless setting it is both
  /// allowed and of any effect.
  virtual std::string SettableSysctl(const std::string& name) const = 0;
  virtual std::optional<std::string> ReadSysctl(const std::string& name) const = 0;
  /// Throws std::runtime_error. Success does not mean that the value was kept as given.
  virtual void WriteSysctl(const std::string& name, const std::string& value) = 0;

  /// For files that concern the whole machine and should not outlive this boot.
  virtual std::filesystem::path StateFolder() const = 0;

  /// The variants that a first sweep should try, where supported: the best first.
  virtual std::vector<std::string> ContrastingVariants() const = 0;

  /// The schedulers that only a reboot switches between, the running one included.
  virtual std::vector<std::string> BootSchedulers() const = 0;

  /// What the user must do to boot one of BootSchedulers. We never do it for them.
  virtual std::string StepsToBoot(const std::string& scheduler) const = 0;

  /// Where a package may have put mpirun, apart from PATH.
  virtual std::vector<std::filesystem::path> LauncherFolders() const = 0;
};

}  // namespace host
