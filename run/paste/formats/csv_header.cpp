#include "run/paste/formats/csv_header.h"

#include <fmt/format.h>

#include <algorithm>

#include "run/paste/formats/own_columns.h"
#include "run/paste/text/csv_cells.h"
#include "run/paste/text/prose.h"

namespace paste {
namespace {

using Field = CsvHeader::Field;

char CsvSeparator(Lines lines) {
  const std::string& text = lines[0].text;
  if (Contains(text, "|") &&
      (text.starts_with('|') || (lines.size() > 1 && IsRule(lines[1].text)))) {
    return '|';
  }
  for (const char separator : {'\t', ';'}) {
    if (Trim(lines[0].raw).find(separator) != std::string_view::npos) return separator;
  }
  return Contains(text, ",") || !Contains(Trim(lines[0].raw), "  ") ? ',' : ' ';
}

/// Whether a row with a figure comes soon. Prose can hold the word "real" between commas too.
bool RowsFollow(Lines lines, char separator, std::size_t width) {
  constexpr std::size_t kMostLinesBetween = 8;
  for (std::size_t at = 1; at < std::min(lines.size(), kMostLinesBetween); ++at) {
    const Strings cells = SplitCsvRow(lines.subspan(at), separator).cells;
    if (width == 1 ? ParseQuantity(lines[at].text).has_value()
                   : cells.size() > 1 && HasFigure(cells)) {
      return true;
    }
  }
  return false;
}

/// "Time" could be the time of day, and "Result" anything, unless something gives them a unit.
void AdoptVagueColumn(CsvHeader& header, const Strings& cells) {
  const auto is_time = [&](const Field& field) {
    const bool has_unit = field.unit || header.columns.contains(Column::kUnit);
    const std::string name = Lower(field.name);
    if (IsAnyOf(name, {"", "result", "value"}))
      return name.empty() ? field.unit.has_value() : has_unit;
    const auto figure = ParseQuantity(cells[field.index]);
    const bool is_no_clock =
        figure && (figure->form == Form::kBare || figure->form == Form::kWithUnit);
    return (has_unit || is_no_clock || header.separator == '|') &&
           IsAnyOf(Replaced(name, " in", ""),
                   {"time", "duration", "runtime", "run time", "total time", "build time"});
  };
  const auto is_rate = [](const Field& field) { return NamesARate(field.name); };
  const auto adopt = [&](Column column, auto fits) {
    if (std::ranges::count_if(header.others, fits) != 1) return false;
    header.columns[column] = *std::ranges::find_if(header.others, fits);
    std::erase_if(header.others, fits);
    return true;
  };
  // Beside a rate, the time is mostly a preset limit, and runs are ranked by the rate.
  if (adopt(Column::kWall, is_time)) header.needs_unit = true;
  if (header.separator == '|') adopt(Column::kMetric, is_rate);
}

/// Moves the columns that hold one run each, as the first row shows, from `others` to `series`.
void AdoptSeries(CsvHeader& header, const Strings& cells) {
  const std::optional<Seconds> corner =
      header.others.empty() ? std::nullopt : header.others[0].unit;
  std::erase_if(header.others, [&](Field field) {
    const std::string_view cell = cells[field.index];
    const bool is_derived =
        NamesAStatistic(field.name) || Contains(field.name, "%") ||
        Mentions(field.name, {"min", "max", "ratio", "diff", "delta", "speedup", "change"});
    const bool is_repeat = HasDigit(field.name) && Gist(field.name, "").empty();
    const bool is_named =
        is_repeat || KnownScheduler(field.name) || (field.unit && header.IsDrawn());
    const auto figure = ParseQuantity(cell);
    const bool is_time =
        header.separator == '|' && figure && figure->form != Form::kBare && field.index > 0;
    if (is_derived || !(is_named || is_time) || !(LooksNumeric(cell) || Trim(cell, "-").empty()))
      return false;
    if (!field.unit) field.unit = corner;
    header.series.push_back(std::move(field));
    return true;
  });
}

/// Bare numbers under a bare "wall" are ratios in our own reports, and blanks align all sorts.
bool MayHoldNoTimes(const CsvHeader& header, const Strings& first_row) {
  const Field& wall = header.columns.at(Column::kWall);
  const auto figure = ParseQuantity(first_row[wall.index]);
  const bool has_unit = wall.unit || header.columns.contains(Column::kUnit) ||
                        (figure && figure->form != Form::kBare);
  return !has_unit && (header.separator == ' ' || wall.name == "wall");
}

bool HoldsRuns(const CsvHeader& header) {
  return header.columns.contains(Column::kWall) || header.columns.contains(Column::kMetric) ||
         header.series.size() > 1;
}

}  // namespace

std::size_t CsvHeader::FirstFigure() const {
  std::size_t first = series.empty() ? width : series.front().index;
  for (const auto& [column, field] : columns) {
    if (column >= Column::kWall && column <= Column::kMetric) first = std::min(first, field.index);
  }
  return first;
}

bool NamesARate(std::string_view name) {
  const std::string lower = Lower(Trim(name, ")] "));
  return lower.ends_with("/s") || lower.ends_with("/sec") ||
         Mentions(name, {"throughput", "tps", "rps", "fps"});
}

Field UnknownField(std::size_t index, std::string_view name) {
  const std::string_view bare = Trim(name, ")] ");
  const std::size_t gap = bare.find_last_of(" ([_");
  const auto unit = NamesARate(name) ? std::nullopt : ParseUnit(bare.substr(gap + 1));
  if (!unit) return {.index = index, .name = BoundedLabel(name)};
  return {index, unit,
          BoundedLabel(gap == std::string_view::npos ? "" : Trim(bare.substr(0, gap), " (,"))};
}

bool HasFigure(const Strings& cells) { return std::ranges::any_of(cells, LooksNumeric); }

std::optional<CsvHeader> ReadCsvHeader(Lines lines, ReadState& state) {
  constexpr std::size_t kMostColumns = 256;
  const char separator = CsvSeparator(lines);
  const CsvRow row = SplitCsvRow(lines.first(1), separator);
  const bool is_ruled = separator == '|' && lines.size() > 1 && IsRule(lines[1].text);
  if (lines.size() == 1 || (HasFigure(row.cells) && !is_ruled) || IsRule(lines[0].text)) return {};
  CsvHeader header{.separator = separator, .width = row.cells.size(), .spaced = row.spaced};
  if (IsOwnHeader(row.cells)) header.own_names = row.cells;
  std::optional<std::string> repeated;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (const auto name = ParseColumnName(row.cells[i])) {
      if (!header.columns
               .try_emplace(name->column,
                            Field{i, name->unit, name->column == Column::kWall ? row.cells[i] : ""})
               .second)
        repeated = row.cells[i];
    } else if (header.own_names.empty() && header.others.size() < kMostColumns) {
      header.others.push_back(UnknownField(i, row.cells[i]));
    }
  }
  header.needs_unit = header.IsDrawn() || state.labels.current().saw_other_unit;
  header.lead_in_unit = state.labels.current().unit;
  const std::size_t below = lines.size() > 2 && IsRule(lines[1].text) ? 2 : 1;
  Strings first_row = SplitCsvRow(lines.subspan(below, 1), separator).cells;
  // Blanks align much that is no table of runs.
  if (separator == ' ' && first_row.size() != header.width) return std::nullopt;
  first_row.resize(header.width);
  if (!HoldsRuns(header)) AdoptVagueColumn(header, first_row);
  if (!HoldsRuns(header)) AdoptSeries(header, first_row);
  if (header.IsDrawn() && header.columns.contains(Column::kWall) &&
      MayHoldNoTimes(header, first_row))
    return std::nullopt;
  const bool sums_up =
      header.series.empty() && std::ranges::any_of(header.others, [&](const Field& field) {
        return IsAnyOf(Lower(field.name), {"runs", "mean", "sd", "stddev"}) ||
               (NamesAStatistic(field.name) && !HoldsRuns(header));
      });
  // Prose can have "mean" between its commas too.
  const bool is_table = HoldsRuns(header) || (sums_up && header.width > 1 &&
                                              (is_ruled || (separator != ' ' && !row.spaced)));
  if (!is_table && header.columns.contains(Column::kScheduler) && header.width > 1 &&
      (is_ruled || (separator != ' ' && !row.spaced)) && HasFigure(first_row)) {
    state.Say(lines[0].number, Severity::kWarning,
              "this table is left out, as no column is known to hold the runs' figures; head that "
              "one like wall_s or wall_ms, or metric for a rate");
  }
  if (!is_table || (header.width == 1 && lines[0].text.starts_with('#')) ||
      !RowsFollow(lines, separator, header.width)) {
    return std::nullopt;
  }

  header.usable = !sums_up && !repeated;
  if (sums_up) {
    state.summaries.push_back({lines[0].number, "this table", "the raw numbers, one run a row"});
  } else if (repeated) {
    state.Say(lines[0].number, Severity::kUnreadable,
              fmt::format("the column {} means the same as an earlier one; rename one of them",
                          Excerpt(*repeated)));
  }
  return header;
}

}  // namespace paste
