#include "boss/verify.h"

#include <fmt/format.h>

#include <cmath>

#include "reverb/cell.h"
#include "reverb/curve.h"
#include "reverb/presets.h"
#include "reverb/tasks.h"

namespace boss {
namespace {

// The largest cell that the input allows takes libm five seconds.
constexpr std::size_t kMostRanksSampled = 4;
// Phases reach 1e7 radians in the longest waveguides, where rounding alone moves a cell by 1e-8.
constexpr double kCellTolerance = 1e-6;
constexpr double kChecksumTolerance = 1e-9;

std::optional<std::string> CheckTasks(const reverb::Input& input, const worker::Results& results) {
  std::uint64_t count = 0;
  std::uint64_t marks = 0;
  for (const worker::RankReport& report : results.reports) {
    count += report.readings.tasks;
    marks += report.evidence.task_marks;
  }
  for (std::uint64_t task = 0; task < reverb::TaskCount(input); ++task) {
    marks -= worker::TaskMark(task);
  }
  if (count == reverb::TaskCount(input) && marks == 0) return std::nullopt;
  return fmt::format("not every task came back exactly once: {} results for {} tasks", count,
                     reverb::TaskCount(input));
}

std::optional<std::string> CheckCells(const reverb::Tables& tables,
                                      const worker::Results& results) {
  std::size_t sampled = 0;
  for (const worker::RankReport& report : results.reports) {
    if (report.readings.tasks == 0) continue;
    for (const auto& sample : {report.evidence.first_cell, report.evidence.last_cell}) {
      const auto [cell, power] = sample.value();
      const double expected = reverb::ScalarCellPower(tables, cell);
      if (std::abs(power - expected) <= kCellTolerance * (1 + expected)) continue;
      return fmt::format("cell {} is {}, but a scalar evaluation gives {}", cell, power, expected);
    }
    if (++sampled == kMostRanksSampled) break;
  }
  return std::nullopt;
}

std::optional<std::string> CheckChecksum(const reverb::Input& input,
                                         const worker::Results& results) {
  const auto preset = reverb::MatchingPreset(input);
  if (!preset || !preset->checksum) return std::nullopt;
  const double checksum = reverb::Checksum(input, results.sums);
  if (std::abs(checksum / *preset->checksum - 1) <= kChecksumTolerance) return std::nullopt;
  return fmt::format("the checksum is {}, but preset {} should give {}", checksum, preset->name,
                     *preset->checksum);
}

}  // namespace

std::optional<std::string> WhyNotVerified(const reverb::Tables& tables,
                                          const worker::Results& results) {
  if (auto fault = CheckTasks(tables.input, results)) return fault;
  if (auto fault = CheckCells(tables, results)) return fault;
  return CheckChecksum(tables.input, results);
}

}  // namespace boss
