// A table with a column for each scheduler or setting: "# threads slice=7 slice=13".
#include <fmt/format.h>

#include "run/paste/formats/columns.h"
#include "run/paste/formats/readers.h"
#include "run/paste/labels/scheduler.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"
#include "run/paste/text/prose.h"

namespace paste {
namespace {

struct TableHeading {
  bool keyed = false;
  bool key_is_n = false;  ///< Or else it numbers the repeats.
  std::string_view separators;
  Words columns;
  std::vector<std::optional<Seconds>> units;  ///< Of each column, as in "ULE (ms)".

  std::size_t width() const { return columns.size() + (keyed ? 1 : 0); }
};

bool IsSetting(std::string_view word) {
  const std::size_t equals = word.find('=');
  return IsLetter(word.front()) && equals != std::string_view::npos && equals + 1 < word.size();
}

bool IsTableColumn(std::string_view word) { return IsSetting(word) || KnownScheduler(word); }

TableHeading SplitHeading(std::string_view line) {
  TableHeading heading{.separators = " |;"};
  // A comma separates cells only if the heading shows so, and not inside a value: cpus=0,1.
  const std::string_view first = Before(line, "=");
  if (Contains(first, ",")) heading.separators = " |;,";
  for (const std::string_view word : Split(Trim(line, "#"), heading.separators)) {
    const std::string_view name = word.substr(0, word.find_first_of("(["));
    const auto unit = ParseUnit(Trim(word.substr(name.size()), "()[]"));
    if (!unit || !name.empty() || heading.columns.empty()) {
      heading.columns.push_back(unit && !name.empty() ? name : word);
      heading.units.emplace_back();
    }
    if (unit) heading.units.back() = unit;
  }
  const std::string key = heading.columns.empty() ? "" : Lower(heading.columns.front());
  heading.key_is_n = IsAnyOf(key, {"threads", "n", "np", "jobs"});
  heading.keyed = heading.key_is_n || IsAnyOf(key, {"run", "trial", "round", "iteration"});
  if (heading.keyed) {
    heading.columns.erase(heading.columns.begin());
    heading.units.erase(heading.units.begin());
  }
  return heading;
}

/// A unit stays with the number before it.
Words TableCells(std::string_view line, const TableHeading& heading) {
  Words cells;
  for (const std::string_view word : Split(line, heading.separators)) {
    if (!cells.empty() && IsDigit(cells.back().back()) && ParseUnit(word)) {
      cells.back() = {cells.back().data(), word.data() + word.size()};
    } else {
      cells.push_back(word);
    }
  }
  return cells;
}

bool IsTableRule(std::string_view line) { return Trim(line, "-=+|: ").empty(); }

bool HoldsOnlyFigures(const Words& cells) {
  return std::ranges::all_of(
      cells, [](std::string_view cell) { return cell == "-" || LooksNumeric(cell); });
}

/// Prose can start with a digit or a dash too, but it is mostly words.
bool IsTableRow(const Words& cells, std::size_t width) {
  const std::size_t figures = std::ranges::count_if(cells, LooksNumeric);
  if (cells.size() == width && (LooksNumeric(cells[0]) || 2 * figures >= width)) return true;
  return HoldsOnlyFigures(cells) || (LooksNumeric(cells[0]) && 2 * figures >= cells.size());
}

/// Whether the text says what bare numbers are. A sysbench table "in seconds" could be either.
bool StatesUnit(const Labels& labels) {
  return (labels.workload == "sysbench") != labels.unit.has_value();
}

void ReadTableRow(const TableHeading& heading, const Words& cells, const Line& line,
                  ReadState& state) {
  if (NamesAStatistic(line.text) || NamesASummaryRow(cells[0])) return state.NoteMeans(line.number);
  if (cells.size() != heading.width()) {
    state.Say(line.number, Severity::kUnreadable,
              fmt::format("the row has {} cells and its heading {}; write - for a missing run",
                          cells.size(), heading.width()));
    return;
  }
  FoundRun row = state.Begin(line, Source::kListing);
  if (heading.key_is_n) SetLabel(Column::kN, cells[0], line.number, row, state);
  if (row.spoiled) return;
  const Labels& labels = state.labels.current();
  const bool stated = StatesUnit(labels);
  for (std::size_t i = 0; i < heading.columns.size(); ++i) {
    const std::string_view cell = cells[i + (heading.keyed ? 1 : 0)];
    if (cell == "-") continue;
    FoundRun record = row;
    SetLabel(Column::kScheduler, BoundedLabel(heading.columns[i]), line.number, record, state);
    FieldReader figures(state, record, line.number);
    if (heading.units[i] || (stated && labels.unit)) {
      record.run.wall =
          figures.Typed(Trim(cell, "*"), heading.units[i] ? heading.units[i] : labels.unit);
    } else {
      figures.SetCell(Trim(cell, "*"), stated ? Unit::kRate : state.options.unit);
    }
    state.Add(std::move(record));
  }
}

}  // namespace

std::size_t ReadTable(Lines lines, ReadState& state) {
  const TableHeading heading = SplitHeading(lines[0].text);
  const std::size_t known = std::ranges::count_if(heading.columns, IsTableColumn);
  if (heading.columns.size() < 2 || known == 0 || TypedCommand(lines[0].text)) return 0;
  // "ULE, slice=7:" heads runs, not columns.
  if (!heading.keyed && lines[0].text.ends_with(':') && SchedulersIn(lines[0].text).size() == 1)
    return 0;
  // "ULE 8 911.5" is a row of some other table.
  if (std::ranges::any_of(heading.columns,
                          [](const auto& c) { return ParseQuantity(c).has_value(); }))
    return 0;

  std::size_t used = 0;
  for (std::size_t at = 1; at < lines.size(); ++at) {
    if (IsTableRule(lines[at].text)) continue;
    const Words cells = TableCells(lines[at].text, heading);
    if (cells.empty()) continue;
    const bool whole = cells.size() == heading.width() && HoldsOnlyFigures(cells);
    if (known < heading.columns.size()) {
      if (!whole || Contains(lines[0].text, "|")) return 0;
      state.Say(lines[0].number, Severity::kWarning,
                "this table is left out; head each column with a scheduler's name or "
                "key=value, and any row key with threads, n, np or jobs");
      return 1;
    }
    // Only a flawless row continues the table across a blank line.
    if (lines[at - 1].text.empty() ? !whole : !IsTableRow(cells, heading.width())) break;
    ReadTableRow(heading, cells, lines[at], state);
    used = at + 1;
  }
  const Labels& labels = state.labels.current();
  if (used > 0 && StatesUnit(labels) && state.options.unit &&
      LengthOf(state.options.unit) != labels.unit) {
    state.Say(lines[0].number, Severity::kWarning,
              fmt::format("--unit does not apply here: the text makes this table's bare numbers {}",
                          !labels.unit                ? "rates"
                          : labels.unit == Seconds(1) ? "seconds"
                                                      : "times of its own unit"));
  }
  return used;
}

}  // namespace paste
