#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "reverb/presets.h"
#include "run/record/record.h"
#include "run/sweep/variants/variant.h"
#include "run/sweep/workloads/command_flags.h"

namespace sweep {

struct ReverbOptions {
  reverb::InputRequest input;
  std::optional<record::Seconds> run_length;
  std::vector<record::Seconds> task_lengths;
  std::vector<std::int64_t> cells_per_task;
  std::vector<record::Dispatch> dispatches = {record::Dispatch::kDynamic};
  std::vector<record::Wait> waits = {record::Wait::kSpin};
  record::Bind bind = record::Bind::kNone;
  std::optional<std::string> mpirun;
  std::vector<std::string> mpirun_args;
  std::optional<std::string> hostfile;
  std::optional<std::string> program;
};

struct Options {
  std::optional<std::string> counts;  ///< As typed, since its words depend on the machine.
  std::vector<Variant> variants;
  std::string label;
  std::optional<std::string> scheduler_name;
  std::filesystem::path out = "results";
  int repeats = 5;
  int warmups = 1;
  record::StoppingRule rule = record::StoppingRule::kFixed;
  bool again = false;
  bool dry_run = false;
  bool check = false;
  std::string loads = "0";  ///< As typed, like counts.
  int load_nice = 0;
  std::optional<record::Seconds> timeout;
  std::vector<record::Probe> probes;  ///< In the order of the enum.
  ReverbOptions reverb;
  CommandOptions command;
};

/// Empty once --help or --version has been answered. Throws UsageError.
std::optional<Options> ParseOptions(const std::vector<std::string>& arguments);

}  // namespace sweep
