// FreeBSD's build times each of its stages, in lines that look just like time(1) around a run.
#include <algorithm>

#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"
#include "run/paste/text/prose.h"

namespace paste {
namespace {

bool IsStageBanner(std::string_view line) {
  const auto stage = After(line, "stage ");
  return (stage && LooksNumeric(*stage) && Before(*stage, " ").ends_with(':')) ||
         (Contains(line, " build ") && Contains(line, " started on "));
}

bool EndsBuild(std::string_view line) {
  return (After(line, "World ") || After(line, "Kernel")) &&
         (Contains(line, " built in ") || Contains(line, " completed on "));
}

bool IsTimeLine(std::string_view line) {
  return LooksNumeric(line) && Contains(line, " real ") && line.ends_with(" sys");
}

/// The tail of a log can start with the last stage's time, right above the closing banner.
bool StartsTail(Lines lines) {
  if (!IsTimeLine(lines[0].text)) return false;
  const std::size_t rule = NextFilled(lines, 0);
  return rule + 1 < lines.size() && IsRule(lines[rule].text) &&
         (After(lines[rule + 1].text, "stage ") ||
          (EndsBuild(lines[rule + 1].text) && Contains(lines[rule + 1].text, " completed on ")));
}

}  // namespace

std::size_t ReadBuildLog(Lines lines, ReadState& state) {
  if (!IsStageBanner(lines[0].text) && !StartsTail(lines)) return 0;
  int first_time = 0;
  std::size_t at = 0;
  for (; at < lines.size() && !EndsBuild(lines[at].text); ++at) {
    const std::string& text = lines[at].text;
    if (at > 0 && FailureIn(text) != Failure::kNone) return at;
    // The build traces some of its own commands, and names folders such as "cfs".
    if (at > 0 && StartsSection(text) && !text.starts_with('+') && !text.starts_with("--- ")) break;
    if (first_time == 0 && IsTimeLine(text)) first_time = lines[at].number;
  }
  const bool ends = at < lines.size() && EndsBuild(lines[at].text);
  if (first_time > 0) {
    state.Say(first_time, ends ? Severity::kNote : Severity::kUnreadable,
              ends ? "left out: the times from here to the end of the build are of its stages"
                   : "this is the time of one stage of a build, and the log stops before the "
                     "build's end; add its 'built in' line");
  }
  if (!ends) return at;
  return at + std::max<std::size_t>(ReadBuildLine(lines.subspan(at), state), 1);
}

}  // namespace paste
