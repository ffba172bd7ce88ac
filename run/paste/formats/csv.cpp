#include "run/paste/formats/csv.h"

#include <fmt/format.h>

#include <algorithm>

#include "run/paste/formats/own_columns.h"
#include "run/paste/text/csv_cells.h"
#include "run/paste/text/field_reader.h"
#include "run/paste/text/prose.h"
#include "run/record/names.h"

namespace paste {
namespace {

/// A row of units under the header, such as ",,min,min".
bool AdoptUnits(CsvHeader& header, Lines lines) {
  const Strings cells = SplitCsvRow(lines.first(1), header.separator).cells;
  if (cells.size() != header.width || HasFigure(cells)) return false;
  bool adopted = false;
  for (auto& [column, position] : header.columns) {
    const auto unit = ParseUnit(Trim(cells[position.index], "()[]"));
    if (!unit || IsLabel(column)) continue;
    position.unit = unit;
    adopted = true;
  }
  return adopted;
}

bool NumbersRepeats(std::string_view column) {
  return Names(column).empty() ||
         Mentions(Replaced(column, "_", " "),
                  {"run",    "trial",      "iter",   "iteration", "iterations", "rep",
                   "repeat", "repetition", "round",  "sample",    "attempt",    "pass",
                   "try",    "seed",       "i",      "id",        "index",      "no",
                   "nr",     "num",        "number", "seq",       "pid"});
}

bool SumsUpRows(const CsvHeader& header, const Strings& cells) {
  // Our own rows are runs, and their labels are free text.
  if (header.columns.contains(Column::kStatus) && header.columns.contains(Column::kWorkloadId))
    return false;
  const auto sums_up = [](const std::string& cell) {
    // The last three are Google Benchmark's.
    return Contains(cell, "\u00B1") || Contains(cell, "+-") || Contains(cell, "+/-") ||
           (IsShort(cell) && NamesAStatistic(cell)) || cell.ends_with("_cv") ||
           cell.ends_with("_BigO") || cell.ends_with("_RMS");
  };
  // Elsewhere, "min" may be a unit and "max" a setting.
  const auto names_row = [&](const CsvHeader::Field& field) {
    return (NumbersRepeats(field.name) || Mentions(field.name, {"stat", "statistic", "type"})) &&
           NamesASummaryRow(cells[field.index]);
  };
  return std::ranges::any_of(cells, sums_up) || NamesASummaryRow(cells[0]) ||
         std::ranges::any_of(header.others, names_row) ||
         std::ranges::any_of(cells, [](const auto& cell) {
           return IsAnyOf(Lower(cell), {"total", "totals", "sum"});
         });
}

/// Words from a column that we do not know name the scheduler, or else count as a title.
void AddWords(std::string_view words, FoundRun& record) {
  if (const Strings named = SchedulersIn(words); named.size() == 1) record.run.scheduler = named[0];
  AddTitle(record, Gist(words, record.run.scheduler));
}

void ReadOtherColumns(const CsvHeader& header, const Strings& cells, FoundRun& record) {
  for (const CsvHeader::Field& field : header.others) {
    const std::string& cell = cells[field.index];
    const std::string name = Lower(field.name);
    const bool is_figure = LooksNumeric(cell) && !IsKernelRelease(cell) &&
                           !Mentions(name, {"kernel", "version", "release"});
    // People put what they set before what they measured. A long number is a date or a counter.
    constexpr std::size_t kLongestSetting = 3;
    const bool is_setting = field.index < header.FirstFigure() && cell.size() <= kLongestSetting &&
                            ParseWhole(cell) && !NumbersRepeats(name);
    if (is_figure &&
        (is_setting || SetsTunable(name + "=1") ||
         IsAnyOf(name, {"hz", "nice", "groups", "cores", "clients", "workers", "size"}))) {
      AddTitle(record, fmt::format("{}={}", name, cell));
    }
    if (is_figure || name.ends_with("unit") ||
        IsAnyOf(name, {"note", "notes", "comment", "comments", "remark", "remarks", "date", "id",
                       "run_id", "source", "file", "log", "run", "trial"})) {
      continue;
    }
    const bool names_work =
        IsAnyOf(name, {"name", "benchmark", "test"}) || KnownWorkloads({cell}) == cell;
    if (names_work && !header.columns.contains(Column::kWorkload) && SchedulersIn(cell).empty() &&
        !cell.empty() && !(HasDigit(cell) && Gist(cell, "").empty())) {
      record.run.workload.name = BoundedLabel(cell);
    } else {
      AddWords(cell, record);
    }
  }
}

void ReadSeries(const CsvHeader& header, const Strings& cells, std::optional<Seconds> row_unit,
                const FoundRun& row, ReadState& state) {
  // A row's name may state the unit: "Kernel build (s)".
  if (!row_unit && cells[0].ends_with(')')) row_unit = UnknownField(0, cells[0]).unit;
  for (const CsvHeader::Field& field : header.series) {
    const std::string& cell = cells[field.index];
    if (Trim(cell, "-").empty()) continue;
    FoundRun record = row;
    AddWords(field.name, record);
    FieldReader figures(state, record, row.line);
    if (field.unit || row_unit) {
      record.run.wall = figures.Typed(cell, field.unit ? field.unit : row_unit);
    } else if (NamesARate(cells[0])) {
      figures.SetRate(cell, "rate");
    } else if (header.lead_in_unit) {
      record.run.wall = figures.Typed(cell, header.lead_in_unit);
    } else {
      figures.SetCell(cell, state.options.unit);
    }
    state.Add(std::move(record));
  }
}

}  // namespace

std::size_t CsvReader::Read(Lines lines, ReadState& state) {
  const Line& line = lines[0];
  const bool is_drawn = header_ && header_->IsDrawn();
  if (is_drawn &&
      (&line != after_last_row_ ||
       (!IsRule(line.text) && SplitCsvRow(lines, header_->separator).cells.size() == 1))) {
    header_.reset();
  } else if (is_drawn && IsRule(line.text)) {
    ++after_last_row_;
    return 1;
  }
  if (header_ && &line == after_last_row_ && AdoptUnits(*header_, lines)) {
    ++after_last_row_;
    return 1;
  }
  if (auto header = header_ && is_drawn ? std::nullopt : ReadCsvHeader(lines, state)) {
    header_ = std::move(header);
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
    ReadRow(*header_, row.cells, line, state);
  } else {
    state.Say(line.number, Severity::kUnreadable,
              fmt::format("the row has {} cells and its header {}; keep empty cells, and put "
                          "quotes around a cell that holds the separator",
                          row.cells.size(), header_->width));
  }
  return row.lines;
}

void CsvReader::ReadRow(const CsvHeader& header, const Strings& cells, const Line& line,
                        ReadState& state) {
  const auto cell = [&](Column column) -> std::string_view {
    const auto found = header.columns.find(column);
    return found == header.columns.end() ? std::string_view() : cells[found->second.index];
  };
  if (SumsUpRows(header, cells)) {
    state.NoteMeans(line.number);
    return;
  }

  FoundRun record = state.Begin(line, Source::kListing);
  record::Run& run = record.run;
  if (!IsAnyOf(Lower(cell(Column::kStatus)), {"", "ok", "0", "false"}))
    run.status = record::Status::kFailed;
  for (const auto& [column, position] : header.columns) {
    if (IsLabel(column)) SetLabel(column, cells[position.index], line.number, record, state);
  }

  ReadOtherColumns(header, cells, record);
  const std::string_view unit = cell(Column::kUnit);
  const std::optional<Seconds> row_unit = ParseUnit(unit);
  if (!header.series.empty() && !header.columns.contains(Column::kWall)) {
    return ReadSeries(header, cells, row_unit, record, state);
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
    std::optional<Seconds> stated = header.columns.at(column).unit;
    for (const CsvHeader::Field& field : header.others) {
      // A column such as wall_unit.
      if (!field.name.ends_with("unit")) continue;
      const auto owner = ParseColumnName(Before(field.name, "unit"));
      if (!owner || owner->column != column) continue;
      return figures.Typed(cell(column), ParseUnit(cells[field.index]));
    }
    if (!stated && !unit.empty() && !row_unit && !header.columns.contains(Column::kMetric)) {
      state.Refuse(record, line.number,
                   fmt::format("{} is no unit of time; if it is a rate, head the figures 'metric'",
                               Excerpt(unit)));
    }
    if (!stated) stated = row_unit ? row_unit : LengthOf(state.options.unit);
    if (!stated) stated = header.lead_in_unit;
    if (!stated && !header.needs_unit) stated = Seconds(1);
    return figures.Typed(cell(column), stated);
  };
  run.wall = time(Column::kWall);
  const auto user = time(Column::kUser);
  SetCpuParts(run, user, time(Column::kSys));
  // Beside a column for the total, the CPU column is the boss's own.
  if (!run.cpu || header.columns.contains(Column::kTotalCpu)) run.cpu = time(Column::kCpu);
  if (const auto total = time(Column::kTotalCpu)) run.total_cpu = total;

  if (const std::string_view metric = cell(Column::kMetric); !IsAnyOf(metric, {"", "-"})) {
    std::string_view name = cell(Column::kMetricName);
    if (name.empty()) name = header.columns.at(Column::kMetric).name;
    if (name.empty()) name = unit.empty() || row_unit ? "rate" : unit;
    const auto length = header.columns.at(Column::kMetric).unit
                            ? header.columns.at(Column::kMetric).unit
                        : run.wall ? std::nullopt
                                   : row_unit;
    if (cell(Column::kBetter).empty() && length) {
      run.metric =
          record::Metric{"seconds", figures.Typed(metric, length).value_or(Seconds()).count(),
                         record::Better::kLower};
    } else if (cell(Column::kBetter).empty()) {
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
