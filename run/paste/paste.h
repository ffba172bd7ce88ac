// Reads timings that people paste from other tools, whole mails included.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "run/record/record.h"

namespace paste {

// The limits of one text, below which it is read in less than a gigabyte.
inline constexpr std::size_t kMostBytes = std::size_t{128} << 20;
inline constexpr std::size_t kMostTextLines = 2'000'000;
inline constexpr std::size_t kMostRuns = 200'000;

/// What bare numbers mean: a unit of wall time, or a throughput where higher is better.
enum class Unit { kMilliseconds, kSeconds, kMinutes, kHours, kRate };

/// The flags --scheduler, -n, --cpus and --unit. Each fills what the text leaves empty.
struct Options {
  std::optional<std::string> scheduler;
  std::optional<int> n;
  std::optional<int> cpus;
  std::optional<Unit> unit;
};

enum class Severity {
  kNote,        ///< Something was left out by rule: a restatement, a failed run.
  kWarning,     ///< The runs were read, but deserve doubt.
  kUnreadable,  ///< The line looks like a timing and gave no run.
};

struct Remark {
  int line = 0;
  Severity severity = Severity::kNote;
  std::string text;  ///< The cause and the cure, without the file or the line.
};

struct Timing {
  /// A `key=value` column is a `variant`, with an empty `scheduler` unless the text names one.
  /// `total_cpu` is set where `cpu` is user + sys, and empty where `cpu` is the boss's own.
  /// A run that only has a metric has no `wall`.
  record::Run run;
  int line = 0;
};

struct Result {
  std::deque<Timing> timings;  ///< In the text's order; only runs that succeeded.
  std::vector<Remark> remarks;
  int failed_runs = 0;
};

/// Never throws on bad text: what cannot be read becomes a Remark.
Result Read(std::string_view text, const Options& options);

}  // namespace paste
