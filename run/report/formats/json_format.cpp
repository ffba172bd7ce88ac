#include <nlohmann/json.hpp>

#include "run/record/names.h"
#include "run/report/formats/exports.h"
#include "run/report/sections/sections.h"

namespace report {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json OrNull(const std::optional<T>& value) {
  if (!value) return nullptr;
  if constexpr (std::is_enum_v<T>) {
    return record::Name(*value);
  } else {
    return *value;
  }
}

Json KeyJson(const Study& study, std::size_t index) {
  const Group& group = study.groups[index];
  const Row& row = study.rows[group.row];
  Json key;
  key["workload"] = study.key.workload;
  key["workload_id"] = study.key.workload_id;
  key["metric_name"] = OrNull(study.key.metric_name);
  key["machine"] = study.machine;
  key["cpus"] = OrNull(study.key.cpus);
  key["row"] = row.name;
  key["scheduler"] = row.setting.scheduler;
  key["variant"] = row.setting.variant;
  key["label"] = row.setting.label;
  key["n"] = OrNull(group.n);
  key["dispatch"] = OrNull(group.axes.dispatch);
  key["wait"] = OrNull(group.axes.wait);
  key["cells_per_task"] = OrNull(group.axes.cells_per_task);
  key["bind"] = OrNull(group.axes.bind);
  key["load"] = group.axes.load;
  key["load_nice"] = group.axes.load_nice;
  key["cpu_quota"] = OrNull(group.axes.cpu_quota);
  key["mpi_yields"] = OrNull(group.axes.mpi_yields);
  key["filesystem"] = OrNull(group.axes.filesystem);
  return key;
}

Json GroupJson(const Study& study, std::size_t index) {
  const Group& group = study.groups[index];
  Json json = KeyJson(study, index);
  json["runs"] = group.samples.size();
  json["boots"] = OrNull(CountBoots(group));
  for (const auto& [name, quantity] :
       {std::pair("wall_s", Quantity::kWall), std::pair("cpu_s", Quantity::kCpu),
        std::pair("user_s", Quantity::kUser), std::pair("sys_s", Quantity::kSys),
        std::pair("metric", Quantity::kMetric), std::pair("over_ideal", Quantity::kOverIdeal),
        std::pair("task_s", Quantity::kTaskLength), std::pair("skew", Quantity::kSkew)}) {
    const auto summary = SummaryOf(group, quantity);
    json[name]["mean"] = summary ? Json(summary->mean) : Json();
    json[name]["sd"] = summary ? OrNull(summary->sd) : Json();
  }
  json["wall_over_cpu"] = OrNull(Quotient(group, Quantity::kWall, Quantity::kCpu));
  json["outliers"] = stats::Outliers(Values(group.samples, RankedBy(study)));
  Json& parts = json["budget"];
  if (const auto budget = MeanBudget(group)) {
    parts["useful_s"] = budget->useful.count();
    parts["boss_s"] = budget->boss.count();
    parts["waiting_s"] = budget->waiting.count();
    parts["tail_s"] = budget->tail.count();
    parts["idle_s"] = budget->idle ? Json(budget->idle->count()) : Json();
    parts["other_s"] = budget->other ? Json(budget->other->count()) : Json();
  }
  return json;
}

Json PairJson(const Study& study, const GroupPair& pair) {
  Json json;
  json["of"] = KeyJson(study, pair.of);
  json["over"] = KeyJson(study, pair.over);
  return json;
}

Json EstimateJson(const Study& study, const GroupPair& pair, const Estimate& estimate) {
  const auto& interval = estimate.ratio.interval;
  Json json = PairJson(study, pair);
  json["quantity"] = QuantityWord(estimate.quantity);
  json["ratio"] = estimate.ratio.value;
  json["low"] = interval ? Json(interval->low) : Json();
  json["high"] = interval ? Json(interval->high) : Json();
  json["verdict"] = estimate.verdict ? Json(VerdictWord(*estimate.verdict)) : Json();
  json["alpha"] = interval ? Json(estimate.alpha) : Json();
  json["look"] = OrNull(estimate.look);
  return json;
}

Json OverloadJson(const Section& section, const Overload& overload) {
  Json json = PairJson(section.study, section.comparisons[overload.comparison].pair);
  json["measured"] = overload.measured;
  json["ideal"] = overload.ideal;
  json["work_growth"] = OrNull(overload.work_growth);
  json["rest"] = OrNull(overload.rest);
  json["by_boot"] = overload.by_boot;
  return json;
}

}  // namespace

std::string ToJson(const Analysis& analysis) {
  Json json;
  for (const char* list : {"groups", "comparisons", "overloads", "warnings"})
    json[list] = Json::array();
  for (const Section& section : analysis.sections) {
    const Study& study = section.study;
    for (std::size_t index = 0; index < study.groups.size(); ++index) {
      json["groups"].push_back(GroupJson(study, index));
    }
    for (const Comparison& comparison : section.comparisons) {
      for (const Estimate& estimate : comparison.estimates) {
        json["comparisons"].push_back(EstimateJson(study, comparison.pair, estimate));
      }
    }
    for (const Overload& overload : section.overloads) {
      json["overloads"].push_back(OverloadJson(section, overload));
    }
    const GroupNames names(analysis, study);
    for (const std::string& warning : Warnings(section, names)) {
      json["warnings"].push_back(names.title() + ": " + warning);
    }
  }
  json["m"] = analysis.verdicts;
  json["failed_runs"] = CountFailedRuns(analysis);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace report
