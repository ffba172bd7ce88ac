#pragma once

#include "run/host/kernel.h"

namespace host {

/// Linux, as seen through proc and sys under `root`.
class LinuxKernel final : public Kernel {
 public:
  explicit LinuxKernel(std::filesystem::path root) : root_(std::move(root)) {}

  SchedulerIdentity Scheduler() const override;
  std::map<std::string, std::string> Tunables() const override;
  record::Host Facts() const override;
  std::optional<std::string> FrequencyScaling() const override;
  std::optional<CpuTimes> Ticks(const CpuSet& cpus) const override;
  std::optional<double> CpuQuota() const override;
  bool QuotaBinds(record::Policy policy) const override;
  bool CompetesInOtherGroup(pid_t pid) const override;
  std::optional<std::int64_t> AvailableMemoryBytes() const override;
  std::optional<record::Seconds> SuspendedTime() const override;
  std::optional<std::size_t> SuspendWitness() const override { return std::nullopt; }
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
  std::optional<std::string> Read(const std::filesystem::path& relative) const;
  std::filesystem::path SysctlPath(std::string name) const;
  std::optional<std::string> LoadedScheduler() const;
  std::optional<std::string> ReplacementScheduler() const;

  std::filesystem::path root_;
};

}  // namespace host
