#include "run/sweep/workloads/metric.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "run/base/flag_values.h"

namespace sweep {

MetricReader::MetricReader(const std::string& definition, record::Better better) : better_(better) {
  const std::size_t equals = definition.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == definition.size()) {
    throw base::UsageError("write --metric as NAME=REGEX, such as 'fps=fps= *([0-9.]+)'");
  }
  name_ = definition.substr(0, equals);
  try {
    pattern_ = std::regex(definition.substr(equals + 1));
  } catch (const std::regex_error& error) {
    throw base::UsageError(fmt::format("--metric has a bad regular expression: {}", error.what()));
  }
}

std::optional<record::Metric> MetricReader::Find(std::string_view output) const {
  // std::regex recurses for each character, so a longer line could overflow the stack.
  constexpr std::size_t kLongestLine = 4096;
  while (!output.empty()) {
    const std::size_t start = output.find_last_of("\n\r") + 1;
    const std::string line(output.substr(start));
    output = output.substr(0, start == 0 ? 0 : start - 1);
    if (line.size() > kLongestLine) continue;
    const std::vector<std::smatch> matches(std::sregex_iterator(line.begin(), line.end(), pattern_),
                                           std::sregex_iterator{});
    if (matches.empty()) continue;
    const std::string text = matches.back().str(pattern_.mark_count() > 0 ? 1 : 0);
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0' || !std::isfinite(value) || value < 0) break;
    return record::Metric{.name = name_, .value = value, .better = better_};
  }
  return std::nullopt;
}

}  // namespace sweep
