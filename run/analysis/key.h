// What keeps runs apart. Runs are pooled only where the study, setting, axes and n are all equal.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "run/record/record.h"

namespace analysis {

/// One workload on one machine. Nothing is compared between studies.
struct StudyKey {
  std::string workload;
  std::string workload_id;
  std::optional<std::string> metric_name;
  record::Better better = record::Better::kLower;
  std::string host_name;
  std::optional<std::string> cpu_model;
  std::optional<int> cpus;

  auto Machine() const { return std::tie(host_name, cpu_model, cpus); }
  auto Fields() const {
    return std::tie(workload, workload_id, metric_name, better, host_name, cpu_model, cpus);
  }
  bool operator<(const StudyKey& other) const { return Fields() < other.Fields(); }
};

/// Values by the name that the report gives them.
using Facts = std::map<std::string, std::string>;

/// A scheduler as it was set up: what the report compares.
struct Setting {
  std::string scheduler;
  std::string variant;
  std::string label;
  Facts system;  ///< The kernel, and whatever else its owner can change between runs.
  Facts tunables;
  Facts toolchain;  ///< How reverbmp was built; empty for other workloads.

  auto Fields() const { return std::tie(scheduler, variant, label, system, tunables, toolchain); }
  bool operator<(const Setting& other) const { return Fields() < other.Fields(); }
};

struct Axes {
  std::optional<record::Dispatch> dispatch;
  std::optional<record::Wait> wait;
  std::optional<std::int64_t> cells_per_task;
  std::optional<std::string> filesystem;
  std::optional<double> cpu_quota;
  std::optional<bool> mpi_yields;
  int load = 0;
  int load_nice = 0;
  std::optional<record::Bind> bind;

  auto Fields() const {
    return std::tie(dispatch, wait, cells_per_task, filesystem, cpu_quota, mpi_yields, load,
                    load_nice, bind);
  }
  bool operator<(const Axes& other) const { return Fields() < other.Fields(); }
  bool operator==(const Axes&) const = default;
};

StudyKey StudyKeyOf(const record::Run& run);
Setting SettingOf(const record::Run& run);
Axes AxesOf(const record::Run& run);

inline bool IsReverb(const StudyKey& key) { return key.workload == "reverbmp"; }

/// False for pasted runs that name no scheduler, variant or label.
bool IsNamed(const Setting& setting);

/// Such as "ULE", "EEVDF slice=100ms" or "ULE [patched]".
std::string NameOf(const Setting& setting);

/// The order of a report's rows, whose first is the baseline: the older scheduler, the default
/// variant and the kernel without a label, or with one such as "before", come first.
bool ListedBefore(const Setting& a, const Setting& b);

}  // namespace analysis
