#include "run/paste/formats/own_columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "run/paste/formats/columns.h"
#include "run/paste/text/excerpt.h"
#include "run/record/conditions.h"
#include "run/record/figures.h"
#include "run/record/identity.h"

namespace paste {
namespace {

std::size_t PlaceOfColumn(const Strings& header, std::string_view name) {
  return std::ranges::find(header, name) - header.begin();
}

bool SetOwnColumn(std::string_view name, const std::string& text, record::Run& run) {
  if (name == "run_id") return record::FromText(text, run.run_id);
  if (name == "metrics") return record::SetMetrics(run, text);
  if (const auto* condition = record::FindCondition(name)) return condition->set(run, text);
  for (const record::FigureField& field : record::Figures()) {
    if (field.name != name || !field.set) continue;
    // These have no thousands, so a comma is a spreadsheet's decimal mark.
    const auto number = ParseNumber<double>(Replaced(text, ",", "."));
    if (number) field.set(run, *number);
    return number.has_value();
  }
  return true;
}

}  // namespace

bool IsOwnHeader(const Strings& header) {
  return std::ranges::all_of(Words{"workload_id", "source", "setup"}, [&](std::string_view name) {
    return PlaceOfColumn(header, name) < header.size();
  });
}

void ReadOwnColumns(const Strings& header, const Strings& cells, FoundRun& found,
                    ReadState& state) {
  for (std::size_t i = 0; i < header.size(); ++i) {
    const bool is_read_elsewhere = ParseColumnName(header[i]).has_value();
    if (is_read_elsewhere || cells[i].empty() || SetOwnColumn(header[i], cells[i], found.run))
      continue;
    state.Refuse(found, found.line,
                 fmt::format("{} is not a valid value for '{}'; export the runs again",
                             Excerpt(cells[i]), header[i]));
  }
  if (PlaceOfColumn(header, "run_id") < header.size()) return;
  // Release 0.1.0 exported no id. A record's times are too exact to be equal by chance, wherever
  // it was read from; a pasted run's are not.
  Strings identity = cells;
  if (!cells[PlaceOfColumn(header, "setup")].empty())
    identity[PlaceOfColumn(header, "source")] = "";
  found.run.run_id = record::Digest(identity);
}

}  // namespace paste
