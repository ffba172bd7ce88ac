#include <fmt/format.h>

#include "run/record/identity.h"
#include "run/record/names.h"
#include "run/report/formats/exports.h"
#include "run/report/wording.h"

namespace report {
namespace {

std::string Cell(std::string text) {
  // A spreadsheet would run such a cell as a formula.
  if (text.find_first_of("=+-@\t\r") == 0) text = '\'' + text;
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string Cell(record::Seconds time) { return fmt::format("{:.12g}", time.count()); }

template <class T>
std::string Cell(T value) {
  if constexpr (std::is_enum_v<T>) {
    return std::string(record::Name(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    return fmt::format("{:.12g}", value);
  } else {
    return fmt::to_string(value);
  }
}

template <class T>
std::string Cell(const std::optional<T>& value) {
  return value ? Cell(*value) : "";
}

std::string Cells(const auto&... values) {
  return Join(std::vector<std::string>{Cell(values)...}, ",");
}

std::string SummaryCells(const Group& group, Quantity quantity) {
  const auto summary = SummaryOf(group, quantity);
  return summary ? Cells(summary->mean, summary->sd) : ",";
}

std::string RatioCells(const Estimate& estimate) {
  const auto& interval = estimate.ratio.interval;
  return fmt::format("{},{},{}", Cell(estimate.ratio.value),
                     interval ? Cells(interval->low, interval->high) : ",",
                     estimate.verdict ? VerdictWord(*estimate.verdict) : "");
}

/// Stands for all that keeps runs apart and has no column; empty for pasted runs.
std::string SetupDigest(const record::Run& run) {
  if (!run.host) return "";
  const Setting setting = SettingOf(run);
  std::vector<std::string> parts = {run.host->name, run.host->cpu_model.value_or(""),
                                    run.workload.filesystem.value_or("")};
  for (const Facts& facts : {setting.system, setting.tunables, setting.toolchain}) {
    for (const auto& [name, value] : facts) parts.insert(parts.end(), {name, value});
  }
  return "setup-" + record::Digest(parts).substr(0, 6);
}

}  // namespace

std::string RunsCsvHeader() {
  return "workload,workload_id,scheduler,variant,label,dispatch,wait,cells_per_task,bind,load,"
         "load_nice,n,cpus,status,wall_s,cpu_s,total_cpu_s,user_s,sys_s,metric,metric_name,better,"
         "source,cpu_quota,mpi_yields,setup\n";
}

std::string RunsCsvLine(const record::Run& run, const std::string& source) {
  return fmt::format(
      "{},{},{}\n",
      Cells(run.workload.name, run.workload.id, run.scheduler, run.variant, run.label, run.dispatch,
            run.wait, run.cells_per_task, run.bind, run.load, run.load_nice, run.n, run.cpus,
            run.status, run.wall, run.cpu, run.total_cpu, run.user, run.sys),
      run.metric ? Cells(run.metric->value, run.metric->name, run.metric->better) : ",,",
      Cells(source, run.cpu_quota, run.mpi_yields, SetupDigest(run)));
}

std::string ToCsv(const Analysis& analysis) {
  std::string csv =
      "workload,workload_id,machine,cpus,row,scheduler,variant,label,dispatch,wait,cells_per_task,"
      "bind,load,load_nice,cpu_quota,mpi_yields,filesystem,n,runs,wall_mean_s,wall_sd_s,cpu_mean_s,"
      "cpu_sd_s,user_mean_s,user_sd_s,sys_mean_s,sys_sd_s,metric_mean,metric_sd,metric_name,"
      "baseline,ratio,low,high,verdict,previous_n,n_ratio,n_low,n_high,n_verdict\n";
  for (const Section& section : analysis.sections) {
    const Study& study = section.study;
    std::vector<std::string> over_baseline(study.groups.size(), ",,,,");
    std::vector<std::string> over_previous_n = over_baseline;
    for (const Comparison& comparison : section.comparisons) {
      const GroupPair& pair = comparison.pair;
      const Group& over = study.groups[pair.over];
      const std::string ratio = ',' + RatioCells(*Find(comparison, RankedBy(study)));
      if (pair.across == Across::kRows)
        over_baseline[pair.of] = Cell(study.rows[over.row].name) + ratio;
      if (pair.across == Across::kN) over_previous_n[pair.of] = Cell(over.n) + ratio;
    }
    for (std::size_t index = 0; index < study.groups.size(); ++index) {
      const Group& group = study.groups[index];
      const Row& row = study.rows[group.row];
      const Axes& axes = group.axes;
      csv +=
          Cells(study.key.workload, study.key.workload_id, study.machine, study.key.cpus, row.name,
                row.setting.scheduler, row.setting.variant, row.setting.label, axes.dispatch,
                axes.wait, axes.cells_per_task, axes.bind, axes.load, axes.load_nice,
                axes.cpu_quota, axes.mpi_yields, axes.filesystem, group.n, group.samples.size());
      for (const Quantity quantity :
           {Quantity::kWall, Quantity::kCpu, Quantity::kUser, Quantity::kSys, Quantity::kMetric}) {
        csv += ',' + SummaryCells(group, quantity);
      }
      csv += fmt::format(",{},{},{}\n", Cell(study.key.metric_name), over_baseline[index],
                         over_previous_n[index]);
    }
  }
  return csv;
}

}  // namespace report
