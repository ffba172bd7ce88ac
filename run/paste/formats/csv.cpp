#include "run/paste/formats/csv.h"

#include <fmt/format.h>

#include "run/paste/formats/own_columns.h"
#include "run/paste/text/csv_cells.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"
#include "run/record/names.h"

namespace paste {
namespace {

using Cells = std::vector<std::string>;

char CsvSeparator(const Line& line) {
  for (const char separator : {'\t', ';'}) {
    if (Trim(line.raw).find(separator) != std::string_view::npos) return separator;
  }
  return ',';
}

bool HasFigure(const Cells& cells) { return std::ranges::any_of(cells, LooksNumeric); }

bool AnyCellIs(const Cells& cells, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      cells, [&](const std::string& cell) { return IsAnyOf(Lower(Trim(cell, ":")), words); });
}

/// Whether a row with a figure comes soon. Prose can hold the word "real" between commas too.
bool RowsFollow(Lines lines, char separator, std::size_t width) {
  constexpr std::size_t kMostLinesBetween = 8;
  for (std::size_t at = 1; at < std::min(lines.size(), kMostLinesBetween); ++at) {
    const Cells cells = SplitCsvRow(lines.subspan(at), separator).cells;
    if (width == 1 ? ParseQuantity(lines[at].text).has_value()
                   : cells.size() > 1 && HasFigure(cells)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::size_t CsvReader::Read(Lines lines, ReadState& state) {
  const Line& line = lines[0];
  if (ReadHeader(lines, state)) {
    after_last_row_ = &line + 1;
    return 1;
  }
  if (!header_ || line.text.starts_with('#') || TypedCommand(line.text)) return 0;

  const CsvRow row = SplitCsvRow(lines, header_->separator);
  const bool fits = row.cells.size() == header_->width;
  const bool adjoins = &line == after_last_row_;
  const bool unlike_header =
      header_->width == 1 ? !ParseQuantity(line.text) : row.spaced && !header_->spaced;
  const bool like_prose = unlike_header && !(adjoins && fits);
  const bool like_row = HasFigure(row.cells) ? fits || adjoins || row.cells.size() > 1
                                             : fits && adjoins && header_->width > 1;
  if (like_prose || !like_row) return 0;
  after_last_row_ = &line + row.lines;

  const auto is_empty = [](const std::string& cell) { return Trim(cell, "-").empty(); };
  if (!header_->usable || std::ranges::all_of(row.cells, is_empty)) return row.lines;
  if (fits) {
    if (!AdoptUnits(*header_, row.cells)) ReadRow(*header_, row.cells, line, state);
  } else {
    state.Say(line.number, Severity::kUnreadable,
              fmt::format("the row has {} cells and its header {}; keep empty cells, and put "
                          "quotes around a cell that holds the separator",
                          row.cells.size(), header_->width));
  }
  return row.lines;
}

bool CsvReader::ReadHeader(Lines lines, ReadState& state) {
  const char separator = CsvSeparator(lines[0]);
  const CsvRow row = SplitCsvRow(lines.first(1), separator);
  if (HasFigure(row.cells)) return false;
  Header header{.separator = separator, .width = row.cells.size(), .spaced = row.spaced};
  if (IsOwnHeader(row.cells)) header.own_names = row.cells;
  std::optional<std::string> repeated;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const auto name = ParseColumnName(row.cells[i]);
    if (name && !header.columns.try_emplace(name->column, Position{i, name->unit}).second) {
      repeated = row.cells[i];
    }
  }
  if (!header.columns.contains(Column::kWall) && !header.columns.contains(Column::kMetric)) {
    return false;
  }
  if ((header.width == 1 && lines[0].text.starts_with('#')) ||
      !RowsFollow(lines, separator, header.width)) {
    return false;
  }

  if (AnyCellIs(row.cells, {"runs", "mean", "sd", "stddev"})) {
    header.usable = false;
    state.summary_lines.push_back(lines[0].number);
  } else if (repeated) {
    header.usable = false;
    state.Say(lines[0].number, Severity::kUnreadable,
              fmt::format("the column {} means the same as an earlier one; rename one of them",
                          Excerpt(*repeated)));
  }
  header_ = std::move(header);
  return true;
}

/// A row of units under the header, such as ",,min,min".
bool CsvReader::AdoptUnits(Header& header, const Cells& cells) {
  if (HasFigure(cells)) return false;
  bool adopted = false;
  for (auto& [column, position] : header.columns) {
    const auto unit = ParseUnit(Trim(cells[position.index], "()[]"));
    if (!unit || IsLabel(column)) continue;
    position.unit = unit;
    adopted = true;
  }
  return adopted;
}

void CsvReader::ReadRow(const Header& header, const Cells& cells, const Line& line,
                        ReadState& state) {
  const auto cell = [&](Column column) -> std::string_view {
    const auto found = header.columns.find(column);
    return found == header.columns.end() ? std::string_view() : cells[found->second.index];
  };
  // Our own rows have a status, and their labels are free text.
  if (cell(Column::kStatus).empty() &&
      AnyCellIs(cells, {"total", "totals", "sum", "mean", "average", "avg", "median", "stddev"})) {
    state.Say(line.number, Severity::kNote, "left out: this row sums up other rows");
    return;
  }

  FoundRun record = state.Begin(line, Source::kListing);
  record::Run& run = record.run;
  if (!IsAnyOf(Lower(cell(Column::kStatus)), {"", "ok", "0"})) run.status = record::Status::kFailed;
  for (const auto& [column, position] : header.columns) {
    if (IsLabel(column)) SetLabel(column, cells[position.index], line.number, record, state);
  }

  if (!header.own_names.empty()) ReadOwnColumns(header.own_names, cells, record, state);
  if (const std::string setup(cell(Column::kSetup)); setup.starts_with("setup-") && !run.host) {
    // Release 0.1.0 exported only this digest. Another machine, kernel or build under the same name
    // must not be pooled with the first.
    const auto name = std::tuple(run.workload.id, run.scheduler, run.variant, run.label);
    if (first_setups_.try_emplace(name, setup).first->second != setup) {
      run.label += (run.label.empty() ? "" : " ") + BoundedLabel(setup);
    }
  }

  FieldReader figures(state, record, line.number);
  const auto time = [&](Column column) -> std::optional<Seconds> {
    if (IsAnyOf(cell(column), {"", "-"})) return std::nullopt;
    const Seconds usual = LengthOf(state.options.unit).value_or(Seconds(1));
    return figures.Typed(cell(column), header.columns.at(column).unit.value_or(usual));
  };
  run.wall = time(Column::kWall);
  const auto user = time(Column::kUser);
  SetCpuParts(run, user, time(Column::kSys));
  // Beside a column for the total, the CPU column is the boss's own.
  if (!run.cpu || header.columns.contains(Column::kTotalCpu)) run.cpu = time(Column::kCpu);
  if (const auto total = time(Column::kTotalCpu)) run.total_cpu = total;

  if (const std::string_view metric = cell(Column::kMetric); !IsAnyOf(metric, {"", "-"})) {
    const std::string_view name =
        cell(Column::kMetricName).empty() ? "rate" : cell(Column::kMetricName);
    if (cell(Column::kBetter).empty()) {
      figures.SetRate(metric, name);
    } else if (const auto better = record::FromName<record::Better>(Lower(cell(Column::kBetter)))) {
      run.metric = record::Metric{std::string(name), figures.Number(metric).value_or(0), *better};
    } else {
      state.Refuse(record, line.number, "'better' must be higher or lower");
    }
  }
  if (!run.wall && !run.metric && !record.spoiled && run.status == record::Status::kOk) {
    state.Say(line.number, Severity::kWarning, "left out: the row has no wall time and no metric");
    return;
  }
  state.Add(std::move(record));
}

}  // namespace paste
