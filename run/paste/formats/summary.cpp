// Means and spreads, from which the runs cannot be recovered.
#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"

namespace paste {

std::size_t ReadSummary(Lines lines, ReadState& state) {
  const std::string& text = lines[0].text;
  const bool from_hyperfine = text.starts_with("Time (mean ") || text.starts_with("Time (abs ") ||
                              text.starts_with("command,mean,") ||
                              text.starts_with("| Command | Mean");
  const bool from_ministat = text.starts_with("N Min Max Median Avg");
  const bool from_collect = Contains(text, "wall_mean_s");
  if (!from_hyperfine && !from_ministat && !from_collect) return 0;
  state.summary_lines.push_back(lines[0].number);
  return 1;
}

}  // namespace paste
