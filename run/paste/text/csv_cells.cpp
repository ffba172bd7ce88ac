#include "run/paste/text/csv_cells.h"

#include <optional>

#include "run/paste/text/excerpt.h"

namespace paste {
namespace {

/// Takes a quoted cell off the front of `rest`, reading on into further lines as `row` counts them.
std::optional<std::string> TakeQuotedCell(std::string_view& rest, Lines lines, CsvRow& row) {
  // Bounds how often a line is searched for some earlier line's closing quote.
  constexpr std::size_t kMostLines = 16;
  std::string cell;
  std::string_view text = rest.substr(1);
  for (std::size_t used = row.lines;;) {
    const std::size_t quote = text.find('"');
    cell += text.substr(0, quote);
    if (quote == std::string_view::npos) {
      if (used == std::min(lines.size(), kMostLines)) return std::nullopt;
      cell += '\n';
      text = lines[used++].raw;
    } else if (text.substr(quote).starts_with("\"\"")) {
      cell += '"';
      text.remove_prefix(quote + 2);
    } else {
      rest = text.substr(quote + 1);
      row.lines = used;
      return cell;
    }
  }
}

/// Spreadsheets run a cell that starts like a formula, unless an apostrophe guards it.
std::string WithoutFormulaGuard(std::string cell) {
  if (cell.size() > 1 && cell[0] == '\'' && Contains("=+-@", cell.substr(1, 1))) cell.erase(0, 1);
  return cell;
}

}  // namespace

CsvRow SplitCsvRow(Lines lines, char separator) {
  const std::string_view padding = separator == '\t' ? " " : kBlanks;
  CsvRow row;
  std::string_view rest = lines[0].raw;
  const bool is_markdown = separator == '|';
  if (is_markdown) {
    rest = lines[0].text;
    if (rest.starts_with('|')) rest.remove_prefix(1);
    if (rest.ends_with('|')) rest.remove_suffix(1);
  }
  const bool is_aligned = separator == ' ';
  if (is_aligned) rest = Trim(Before(rest, "<-"));
  bool quotes_close = !is_markdown && !is_aligned;
  while (true) {
    rest.remove_prefix(std::min(rest.find_first_not_of(padding), rest.size()));
    std::string cell;
    if (quotes_close && rest.starts_with('"')) {
      const auto quoted = TakeQuotedCell(rest, lines, row);
      quotes_close = quoted.has_value();
      cell = quoted.value_or("");
    }
    const std::size_t end = is_aligned ? rest.find("  ") : rest.find(separator);
    const bool last = end == std::string_view::npos;
    cell += Trim(last ? Before(rest, "<-") : rest.substr(0, end));
    if (is_markdown) cell = Trim(cell, "*` ");
    row.cells.push_back(WithoutFormulaGuard(std::move(cell)));
    if (last) return row;
    rest.remove_prefix(end + 1);
    if (row.cells.size() == 1 && !is_aligned) row.spaced = rest.starts_with(' ');
  }
}

}  // namespace paste
