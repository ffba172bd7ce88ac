// The process table of top(1), FreeBSD's or Linux's, also as mail has wrapped it.
#include <algorithm>
#include <chrono>
#include <utility>

#include "run/paste/commands/wrappers.h"
#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"

namespace paste {
namespace {

/// "12:26" and "0:23.94" count minutes, "1.5H" hours, and Linux's "27,46" hours and minutes.
std::optional<std::pair<Seconds, Seconds>> TimeAndResolution(std::string_view text) {
  using namespace std::chrono_literals;
  const Words parts = Split(text, ",");
  if (!Contains(text, ":") && parts.size() == 2 && ParseWhole(parts[0]) && ParseWhole(parts[1])) {
    return std::pair(Seconds(1h) * ParseWhole(parts[0]).value_or(0) +
                         Seconds(1min) * ParseWhole(parts[1]).value_or(0),
                     Seconds(1min));
  }
  const auto time = ParseQuantity(text);
  if (!time || time->form == Form::kBare || time->value < 0 || time->value > 1e12)
    return std::nullopt;
  const bool has_fraction = text.find_first_of(".,") != std::string_view::npos;
  const Seconds unit = time->form == Form::kWithUnit ? Seconds(1h) : Seconds(1s);
  const double step = !has_fraction ? 1 : time->form == Form::kWithUnit ? 0.1 : 0.01;
  return std::pair(Seconds(time->value), unit * step);
}

/// The words of the line at `at`, and of the next if it is the wrapped rest. Moves `at` past them.
Words UnwrappedWords(Lines lines, std::size_t& at, auto is_short) {
  Words words = Split(lines[at++].text);
  if (is_short(words) && at < lines.size()) {
    for (const std::string_view word : Split(lines[at++].text)) words.push_back(word);
  }
  return words;
}

}  // namespace

std::size_t ReadTop(Lines lines, ReadState& state) {
  constexpr double kLeastBusyPercent = 5;
  if (!lines[0].text.starts_with("PID ")) return 0;
  std::size_t at = 0;
  const auto lacks_name = [](const Words& words) { return Lower(words.back()) != "command"; };
  const Words header = UnwrappedWords(lines, at, lacks_name);
  const auto column = [&](std::initializer_list<std::string_view> names) -> std::size_t {
    return std::ranges::find_if(header, [&](auto word) { return IsAnyOf(word, names); }) -
           header.begin();
  };
  const std::size_t width = header.size();
  const std::size_t time = column({"TIME", "TIME+"});
  const std::size_t share = column({"WCPU", "CPU", "%CPU", "CPU%"});
  const std::size_t status = column({"STATE", "S"});
  if (lacks_name(header) || time == width || share == width || status == width) return 0;

  const Labels& labels = state.labels.current();
  ProcessTable table{
      .line = lines[0].number, .section = labels.place.section, .scheduler = labels.scheduler};
  std::size_t used = at;
  while (at < lines.size() && ParseWhole(Before(lines[at].text, " ")) >= 0) {
    const Words row =
        UnwrappedWords(lines, at, [&](const Words& words) { return words.size() < width; });
    const auto cpu = row.size() < width ? std::nullopt : TimeAndResolution(row[time]);
    if (!cpu) break;
    const std::string_view name = Trim(Before(BaseName(row[width - 1]), "{"), "+");
    const bool is_busy =
        ParseQuantity(Trim(row[share], "%")).value_or(ParsedNumber{}).value >= kLeastBusyPercent;
    const bool competes =
        is_busy || IsAnyOf(row[status], {"R", "RUN"}) || row[status].starts_with("CPU");
    table.rows.push_back(
        {{.pid = ParseWhole(row[0]), .name = BoundedLabel(name), .cpu = cpu->first}, competes});
    // An old daemon's time in hours says nothing about the job's.
    if (table.rows.size() == 1 || cpu->second < table.resolution) table.resolution = cpu->second;
    used = at;
  }
  if (table.rows.empty()) return 0;
  state.process_tables.push_back(std::move(table));
  return used;
}

}  // namespace paste
