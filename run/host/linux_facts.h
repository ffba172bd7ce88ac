// Facts of a Linux machine that take more than one file. `root` is "/" outside tests.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "run/record/record.h"

namespace host {

/// The options that the running kernel was built with, where it is installed as plain text.
class KernelConfig {
 public:
  explicit KernelConfig(const std::filesystem::path& root);

  bool known() const { return text_.has_value(); }

  /// Such as "KASAN".
  bool Has(std::string_view option) const;

 private:
  std::optional<std::string> text_;
};

/// The scheduler's settings in debugfs, which as a rule only root can read.
std::map<std::string, std::string> DebugfsTunables(const std::filesystem::path& root);

/// Fills in cpu_model, virtual_machine and steal_accounted.
void AddHardware(const std::filesystem::path& root, const KernelConfig& config, record::Host& host);

}  // namespace host
