// --metric: a figure that a command prints about itself.
#pragma once

#include <optional>
#include <regex>
#include <string>
#include <string_view>

#include "run/record/record.h"

namespace sweep {

class MetricReader {
 public:
  /// `definition` is NAME=REGEX. Throws UsageError.
  MetricReader(const std::string& definition, record::Better better);

  /// From the last match: the first group, or else the whole match. Empty unless
  /// that is a finite number, not below zero.
  std::optional<record::Metric> Find(std::string_view output) const;

  const std::string& name() const { return name_; }

 private:
  std::string name_;
  record::Better better_;
  std::regex pattern_;
};

}  // namespace sweep
