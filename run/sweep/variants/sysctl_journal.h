// Changes machine-wide settings for one run, such that they are always put back.
#pragma once

#include <filesystem>
#include <vector>

#include "run/host/kernel.h"
#include "run/process/descriptor.h"
#include "run/sweep/variants/setting.h"
#include "run/sweep/variants/variant.h"

namespace sweep {

/// The old values are on disk before a setting changes. The file belongs to the machine and not
/// to a results folder, so that any later sweep finds what a SIGKILL left.
class SysctlJournal {
 public:
  /// Undoes what a killed sweep left. Throws if it cannot, or if a live sweep is changing sysctls.
  explicit SysctlJournal(host::Kernel& kernel);
  SysctlJournal(const SysctlJournal&) = delete;
  SysctlJournal& operator=(const SysctlJournal&) = delete;
  ~SysctlJournal();

  /// Sets each and reads it back. Throws unless the kernel kept the value as given.
  void Apply(const std::vector<SysctlSetting>& settings);

  /// Whether something has since changed a value that was applied.
  std::optional<std::string> WhyNotInForce() const;

  /// Throws, and keeps the file, if a value will not go back.
  void Restore();

 private:
  void Open();

  host::Kernel& kernel_;
  std::filesystem::path path_;
  process::Descriptor file_;
  std::vector<SysctlSetting> old_values_;
  std::vector<SysctlSetting> applied_;
};

/// The sysctls of one variant.
class SysctlChange final : public Setting {
 public:
  SysctlChange(SysctlJournal& journal, const std::vector<SysctlSetting>& sysctls)
      : journal_(journal), sysctls_(sysctls) {}

  std::optional<std::string> Apply() override;
  std::optional<std::string> Check() override { return journal_.WhyNotInForce(); }
  std::optional<std::string> Restore() override;

 private:
  SysctlJournal& journal_;
  const std::vector<SysctlSetting>& sysctls_;
};

}  // namespace sweep
