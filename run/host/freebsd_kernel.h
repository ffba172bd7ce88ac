#pragma once

#include "run/host/freebsd_system.h"
#include "run/host/kernel.h"

namespace host {

/// FreeBSD, as seen through its sysctl tree. Releases differ, so every entry is optional.
class FreeBsdKernel final : public Kernel {
 public:
  explicit FreeBsdKernel(FreeBsdSystem& system) : system_(system) {}

  SchedulerIdentity Scheduler() const override;
  std::map<std::string, std::string> Tunables() const override;
  record::Host Facts() const override;
  std::optional<std::string> FrequencyScaling() const override;
  std::optional<CpuTimes> Ticks(const CpuSet& cpus) const override;
  std::optional<double> CpuQuota() const override;
  bool QuotaBinds(record::Policy /*policy*/) const override { return false; }
  bool CompetesInOtherGroup(pid_t /*pid*/) const override { return false; }
  std::optional<std::int64_t> AvailableMemoryBytes() const override;
  std::optional<record::Seconds> SuspendedTime() const override;
  std::optional<std::size_t> SuspendWitness() const override;
  std::optional<std::string> WhyUnsupported(const Scheduling& scheduling) const override;
  std::string SettableSysctl(const std::string& name) const override;
  std::optional<std::string> ReadSysctl(const std::string& name) const override;
  void WriteSysctl(const std::string& name, const std::string& value) override;
  std::filesystem::path StateFolder() const override;
  std::vector<std::string> ContrastingVariants() const override;
  std::vector<std::string> BootSchedulers() const override;
  std::string StepsToBoot(const std::string& scheduler) const override;
  std::vector<std::filesystem::path> LauncherFolders() const override;

 private:
  std::optional<std::int64_t> Integer(const std::string& name) const;
  std::string TunablePrefix() const;
  std::vector<std::string> DebugOptions() const;
  std::string StepToGetSources() const;

  FreeBsdSystem& system_;
};

}  // namespace host
