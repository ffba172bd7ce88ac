#include <nlohmann/json.hpp>
#include <set>

#include "run/report/formats/exports.h"
#include "run/report/sections/sections.h"

namespace report {
namespace {

using Json = nlohmann::ordered_json;

Json ValueJson(const record::Value& value) {
  return std::visit(
      []<class T>(const T& held) -> Json {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return nullptr;
        } else if constexpr (std::is_same_v<T, record::Word>) {
          return held.text;
        } else {
          return held;
        }
      },
      value);
}

Json OrNull(const auto& field) { return ValueJson(record::ToValue(field)); }

template <class Verdict>
Json VerdictJson(std::optional<Verdict> verdict) {
  return verdict ? Json(VerdictWord(*verdict)) : Json();
}

Json KeyJson(const Study& study, std::size_t index) {
  const Group& group = study.groups[index];
  Json key;
  key["machine"] = study.machine;
  key["row"] = study.rows[group.row].name;
  for (const record::Condition& condition : record::Conditions()) {
    if (IsKeyOfGroup(condition))
      key[std::string(condition.name)] = ValueJson(condition.get(group.example));
  }
  return key;
}

Json SummaryJson(const Group& group, Figure figure) {
  const auto summary = SummaryOf(group, figure);
  Json json;
  json["mean"] = summary ? Json(summary->mean) : Json();
  json["sd"] = summary ? OrNull(summary->sd) : Json();
  return json;
}

Json GroupJson(const Study& study, std::size_t index) {
  const Group& group = study.groups[index];
  Json json = KeyJson(study, index);
  json["runs"] = group.samples.size();
  json["disturbed"] = group.set_apart.size();
  json["boots"] = OrNull(CountBoots(group));
  json["wall_over_cpu"] = OrNull(Quotient(group, Figure::kWall, Figure::kCpu));
  json["outliers"] = stats::Outliers(Values(group.samples, RankedBy(study)));
  json["budget"] = nullptr;
  const bool has_budget = MeanOf(group.samples, Figure::kUseful).has_value();
  for (const record::FigureField& field : record::Figures()) {
    const std::string name(field.name);
    json[name] = SummaryJson(group, field.figure);
    if (has_budget && field.figure >= Figure::kUseful && field.figure <= Figure::kOther) {
      json["budget"][name] = OrNull(MeanOf(group.samples, field.figure));
    }
  }
  json["metrics"] = Json::array();
  for (std::size_t i = 0; i < study.metrics.size(); ++i) {
    Json metric = SummaryJson(group, record::NthMetric(i));
    metric["name"] = study.metrics[i].name;
    metric["better"] = OrNull(study.metrics[i].better);
    json["metrics"].push_back(metric);
  }
  for (const record::Condition& condition : record::Conditions()) {
    if (IsKeyOfGroup(condition) || condition.role == Role::kStratum) continue;
    json["setup"][std::string(condition.name)] = ValueJson(condition.get(group.example));
  }
  return json;
}

Json PairJson(const Study& study, const GroupPair& pair) {
  Json json;
  json["of"] = KeyJson(study, pair.of);
  json["over"] = KeyJson(study, pair.over);
  return json;
}

void SetInterval(Json& json, const std::string& prefix,
                 const std::optional<stats::Interval>& interval) {
  json[prefix + "low"] = interval ? Json(interval->low) : Json();
  json[prefix + "high"] = interval ? Json(interval->high) : Json();
}

Json EstimateJson(const Study& study, const GroupPair& pair, const Estimate& estimate) {
  constexpr record::Words<3> kBases = {"within_boots", "boot_means", "allowance"};
  const std::string_view name = record::FieldOf(estimate.figure).name;
  const record::Metric* metric = MetricOf(study, estimate.figure);
  const stats::Ratio& ratio = estimate.ratio;
  Json json = PairJson(study, pair);
  json["metric_name"] = metric ? Json(metric->name) : Json();
  json["quantity"] = name.substr(0, name.size() - (name.ends_with("_s") ? 2 : 0));
  json["ratio"] = estimate.is_difference ? Json() : Json(ratio.value);
  SetInterval(json, "", estimate.is_difference ? std::nullopt : ratio.interval);
  json["verdict"] = VerdictJson(estimate.verdict);
  json["alpha"] = ratio.interval ? Json(estimate.alpha) : Json();
  json["look"] = OrNull(estimate.look);
  json["basis"] =
      estimate.boots_known ? Json(kBases.at(static_cast<std::size_t>(estimate.basis))) : Json();
  json["difference"] = estimate.is_difference ? Json(ratio.value) : Json();
  SetInterval(json, "difference_", estimate.is_difference ? ratio.interval : std::nullopt);
  return json;
}

/// `overload` is null for a group that has nothing to be set against.
Json OverloadJson(Json json, const Overload* overload) {
  const auto value = [](const std::optional<Estimate>& estimate) {
    return estimate ? Json(estimate->ratio.value) : Json();
  };
  const Overload none;
  const Overload& known = overload ? *overload : none;
  json["measured"] = overload ? value(known.measured) : Json();
  SetInterval(json, "", known.measured.ratio.interval);
  json["ideal"] = OrNull(known.ideal);
  json["work_growth"] = value(known.work_growth);
  json["rest"] = value(known.rest);
  SetInterval(json, "rest_", known.rest ? known.rest->ratio.interval : std::nullopt);
  json["verdict"] = VerdictJson(known.verdict);
  json["by_boot"] = known.measured.by_boot;
  return json;
}

void AddSection(const Section& section, const GroupNames& names, Json& json) {
  const Study& study = section.study;
  std::set<std::size_t> have_overload;
  for (const Comparison& comparison : section.comparisons) {
    const GroupPair& pair = comparison.pair;
    for (const Estimate& estimate : comparison.estimates) {
      json["comparisons"].push_back(EstimateJson(study, pair, estimate));
    }
    if (comparison.overload) {
      json["overloads"].push_back(OverloadJson(PairJson(study, pair), &*comparison.overload));
      have_overload.insert(pair.of);
    }
    if (comparison.of_overloads) {
      json["overload_ratios"].push_back(EstimateJson(study, pair, *comparison.of_overloads));
    }
  }
  for (std::size_t index = 0; index < study.groups.size(); ++index) {
    json["groups"].push_back(GroupJson(study, index));
    if (IsOverloaded(study.groups[index].example) && !have_overload.contains(index)) {
      json["overloads"].push_back(
          OverloadJson({{"of", KeyJson(study, index)}, {"over", nullptr}}, nullptr));
    }
  }
  json["findings"].push_back(Finding(section, names));
  for (const std::string& warning : Warnings(section, names)) {
    json["warnings"].push_back(names.title() + ": " + warning);
  }
}

}  // namespace

std::string ToJson(const Analysis& analysis) {
  Json json;
  for (const char* list :
       {"findings", "groups", "comparisons", "overloads", "overload_ratios", "warnings"}) {
    json[list] = Json::array();
  }
  for (const Section& section : analysis.sections)
    AddSection(section, GroupNames(analysis, section.study), json);
  json["m"] = analysis.verdicts;
  json["boot_noise"] = analysis.request.boot_noise;
  json["failed_runs"] = CountFailedRuns(analysis);
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace report
