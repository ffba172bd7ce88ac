// Runs sorted into what may be pooled and compared, with only the figures that a report needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "run/analysis/key.h"
#include "run/record/record.h"
#include "run/stats/summary.h"

namespace analysis {

/// One run that counts.
struct Sample {
  std::size_t position = 0;  ///< Among all the runs read.
  std::size_t boot = 0;      ///< Equal for runs of one boot; kUnknownOrigin if not recorded.
  std::size_t block = 0;     ///< Likewise for the block of a sweep.
  int round = 0;
  std::optional<int> until_clear_comparisons;  ///< Set under that stopping rule.

  std::optional<record::Seconds> wall;
  std::optional<record::Seconds> cpu;
  bool cpu_is_total = false;  ///< Otherwise it is one process's.
  std::optional<record::Seconds> user;
  std::optional<record::Seconds> sys;
  std::optional<record::Seconds> server_cpu;
  std::optional<double> metric;
  std::optional<record::Seconds> ideal;
  std::optional<record::Budget> budget;
  std::optional<std::int64_t> tasks;
  std::optional<double> skew;
  std::optional<record::Seconds> slice;
  std::optional<double> idle_share;
  std::optional<double> other_share;  ///< Of the CPUs: neither the job nor its planted load.
  std::optional<double> load_share;
  std::optional<double> load_average;
  std::optional<std::int64_t> max_rss_bytes;
};

inline constexpr std::size_t kUnknownOrigin = 0;

struct Row {
  Setting setting;
  std::string name;  ///< Unique within a study.
  std::optional<record::Host> host;
  std::optional<record::Build> build;
};

struct Group {
  std::size_t row = 0;
  Axes axes;
  std::optional<int> n;
  std::vector<Sample> samples;  ///< Never empty. Each block's are in run order.
};

struct Study {
  StudyKey key;
  int machine = 1;  ///< Numbers the machines of a report, since their names are private.
  record::Workload workload;
  std::vector<Row> rows;              ///< The baseline first.
  std::vector<Group> groups;          ///< By row, axes and n.
  std::vector<std::string> commands;  ///< Shell commands that repeat the work.
  bool cpu_is_total = true;           ///< Otherwise it is the boss's, or a text did not say.
  int unlike_cpu_times = 0;           ///< Totals left out because other runs give the boss's.
};

/// Times are in seconds.
enum class Quantity {
  kWall,
  kCpu,
  kUser,
  kSys,
  kMetric,
  kOverIdeal,
  kIdeal,
  kUseful,
  kTaskLength,
  kSlice,
  kSkew,
  kServerCpu,
  kIdleShare,
  kOtherShare,
  kLoadShare,
  kLoadAverage,
  kPeakBytes,
};

/// From the runs that have it, in their order.
std::vector<double> Values(std::span<const Sample> samples, Quantity quantity);
std::optional<stats::Summary> SummaryOf(const Group& group, Quantity quantity);
std::optional<double> MeanOf(std::span<const Sample> samples, Quantity quantity);
bool Has(const Study& study, Quantity quantity);

/// Mean over mean, of the runs that have both.
std::optional<double> Quotient(const Group& group, Quantity of, Quantity over);

/// What verdicts rest on: the metric if there is one, or else the wall time.
Quantity RankedBy(const Study& study);

/// Empty unless several workers had so few tasks each that the last ones set the wall time.
std::optional<std::int64_t> TooFewTasksPerWorker(const Group& group);

/// How many boots the group's runs come from; empty if a run does not say.
std::optional<int> CountBoots(const Group& group);

}  // namespace analysis
