// What the tables of groups and the tables of ratios share.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "run/report/group_names.h"

namespace report {

/// Leaves out a column that would say nothing.
void AddColumn(std::vector<Column>& columns, std::string heading, const auto& items,
               const auto& cell_of, Align align = Align::kRight) {
  Column column{.heading = std::move(heading), .align = align};
  for (const auto& item : items) column.cells.push_back(cell_of(item));
  if (std::ranges::count(column.cells, "-") < std::ssize(column.cells)) {
    columns.push_back(std::move(column));
  }
}

/// The row, the axes that vary and n, as "17/16" where the two sides differ.
std::vector<Column> KeyColumns(const Study& study, const GroupNames& names,
                               const std::vector<GroupPair>& pairs);

/// reverbmp's is next to nothing as a rule, and then one figure says all.
std::optional<double> NegligibleSystemShare(const Study& study);

}  // namespace report
