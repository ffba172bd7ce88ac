#include "run/report/sections/columns.h"

namespace report {
namespace {

std::string Sides(const std::string& of, const std::string& over) {
  return of == over ? of : of + '/' + over;
}

std::string NText(const Group& group) {
  return group.example.n ? std::to_string(*group.example.n) : "-";
}

}  // namespace

std::vector<Column> KeyColumns(const Study& study, const GroupNames& names,
                               const std::vector<GroupPair>& pairs) {
  std::vector<Column> keys;
  AddColumn(
      keys, "scheduler", pairs, [&](const GroupPair& p) { return names.RowOf(p.of); },
      Align::kLeft);
  for (const Axis& axis : names.axes()) {
    if (!axis.varies) continue;
    AddColumn(
        keys, axis.heading, pairs,
        [&](const GroupPair& p) { return Sides(axis.values[p.of], axis.values[p.over]); },
        IsAnyOf(axis.name, {"cells_per_task", "steps"}) ? Align::kRight : Align::kLeft);
  }
  AddColumn(keys, "n", pairs, [&](const GroupPair& p) {
    return Sides(NText(study.groups[p.of]), NText(study.groups[p.over]));
  });
  return keys;
}

std::optional<double> NegligibleSystemShare(const Study& study) {
  constexpr double kNegligible = 0.02;
  if (!Has(study, Figure::kUseful) || !Has(study, Figure::kSys)) return std::nullopt;
  double most = 0;
  for (const Group& group : study.groups) {
    most = std::max(most, Quotient(group, Figure::kSys, Figure::kUser).value_or(0));
  }
  return most < kNegligible ? std::optional(most) : std::nullopt;
}

}  // namespace report
