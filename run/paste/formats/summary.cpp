// Means and spreads, from which the runs cannot be recovered.
#include <algorithm>

#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"

namespace paste {
namespace {

std::optional<Summary> SummaryAt(const Line& line) {
  const std::string_view text = line.text;
  const auto starts = [&](std::string_view opening) { return text.starts_with(opening); };
  const std::string_view first = Before(Before(text, " "), "-");
  const auto summary = [&](std::string_view what, std::string_view instead) {
    return Summary{line.number, what, instead};
  };
  if (starts("Time (mean ") || starts("Time (abs ") || starts("command,mean,") ||
      starts("| Command | Mean")) {
    return summary("this output of hyperfine", "the raw numbers, which --export-json writes");
  }
  if (starts("N Min Max Median Avg")) {
    return summary("ministat's report", "the raw numbers that it was given");
  }
  if (Contains(text, "wall_mean_s")) {
    return summary("this report", "the records, or the raw numbers from --runs");
  }
  if ((IsAnyOf(first, {"Amean", "Hmean", "Gmean", "BAmean", "BHmean", "Stddev", "CoeffVar", "Min",
                       "Max", "Lat"}) &&
       Contains(text, "0.00%)")) ||
      (first == "Duration" && Mentions(text, {"user", "system", "elapsed"}) && HasDigit(text))) {
    return summary("this table of mmtests", "the single runs, which are in its folder work/log");
  }
  if (first == "Average" && Contains(text, " load -j")) {
    return summary("this report of kernbench",
                   "the single runs: the output of time for each build");
  }
  if (Contains(text, "%stddev")) return summary("this table of lkp", "the single runs");
  return std::nullopt;
}

}  // namespace

std::size_t ReadSummary(Lines lines, ReadState& state) {
  const auto summary = SummaryAt(lines[0]);
  if (!summary) return 0;
  // One report can have several tables.
  if (state.summaries.empty() || state.summaries.back().what != summary->what) {
    state.summaries.push_back(*summary);
  }
  // Its other rows, such as kernbench's "Elapsed Time 415.9 (8.3)", are no runs either.
  const auto is_row = [](std::string_view text) {
    return !StartsSection(text) && !After(text, "real") && !After(text, "Wall time") &&
           !LooksNumeric(text) && !text.empty() && !text.ends_with(':');
  };
  std::size_t used = 1;
  while (used < lines.size() && is_row(lines[used].text)) ++used;
  return used;
}

}  // namespace paste
