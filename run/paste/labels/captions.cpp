#include "run/paste/labels/captions.h"

#include <fmt/format.h>

#include "run/paste/labels/command.h"
#include "run/paste/labels/scheduler.h"
#include "run/paste/labels/tunables.h"
#include "run/paste/text/duration.h"
#include "run/paste/text/excerpt.h"

namespace paste {
namespace {

constexpr std::string_view kHowToPart = "; to part them, add a short line such as 'Patched:'";

/// What the line says beyond the scheduler, the workload, n and which repeat this is.
std::string Gist(std::string_view line) {
  const std::string lower = Lower(line);
  Words kept;
  const std::vector<std::string> terms = Terms(Split(lower, " ,;:()[]*`'\"#"));
  bool numbers_a_repeat = false;
  for (const std::string_view term : terms) {
    const bool is_filler = (numbers_a_repeat && ParseWhole(term)) || Trim(term, "=-_").empty() ||
                           IsAnyOf(term, {"the", "my", "this", "and", "now", "again", "results"});
    numbers_a_repeat = IsAnyOf(term, {"run", "runs", "try", "pass", "round"});
    if (is_filler || numbers_a_repeat || KnownScheduler(Trim(term, "_")) ||
        !KnownWorkloads({term}).empty() || !CountOptions(Split(term), true).empty()) {
      continue;
    }
    kept.push_back(term);
  }
  // As in "With ULE:" and "With -j8:".
  if (kept == Words{"with"}) return "";
  return DistinctLabel(Join(kept, " "));
}

bool NamesAChange(std::string_view text) {
  const Words words = Split(text, " ,;:()");
  return std::ranges::any_of(words, SetsTunable) ||
         Mentions(text, {"patch", "patches", "patched", "unpatched", "tuned", "modified", "stock",
                         "vanilla", "baseline", "mainline", "reverted", "applied"});
}

/// In a sentence, these words would mean nothing.
bool IsLabel(std::string_view line, std::string_view gist) {
  return IsShort(line) && (NamesAChange(gist) || gist == "original" ||
                           Mentions(Before(gist, " "), {"before", "after", "with", "without"}) ||
                           Mentions(gist, {"default", "defaults"}));
}

/// As sysbench heads the parts of its output, and a mail its quotations.
bool IsWrittenByAProgram(std::string_view line) {
  return Mentions(line,
                  {"options", "statistics", "latency", "fairness", "wrote", "writes", "said"});
}

}  // namespace

bool IsShort(std::string_view line) {
  constexpr std::size_t kMostWords = 7;
  return Split(line, " =-*#").size() <= kMostWords;
}

std::optional<std::string> Captions::NoteCaption(const Line& line) {
  const std::string gist = Gist(line.text);
  if (gist.empty() || IsWrittenByAProgram(gist)) return std::nullopt;
  if (IsLabel(line.text, gist)) {
    caption_ = gist;
    caption_depth_ = line.quote_depth;
    caption_has_records_ = caption_spans_headings_ = false;
    heading_.clear();
    return std::nullopt;
  }
  if (!NamesAChange(line.text) && (label().empty() || !IsShort(line.text))) return std::nullopt;
  return fmt::format("makes no row of its own, so the runs below {}{}",
                     label().empty() ? "join those above" : "still count as " + Excerpt(label()),
                     kHowToPart);
}

std::optional<std::string> Captions::NoteHeading(const Line& line, const std::string& scheduler) {
  const std::string gist = scheduler.empty() ? "" : Gist(line.text);
  const bool is_label = IsLabel(line.text, gist);
  // "After:" right above "ULE:" also covers the "4BSD:" that follows; above runs, it does not.
  if (!caption_has_records_) {
    caption_spans_headings_ = true;
  } else if (!caption_spans_headings_ || (!gist.empty() && !is_label)) {
    caption_.clear();
  }
  heading_ = is_label ? DistinctLabel(Trim(caption_ + ' ' + gist)) : "";
  if (is_label) return std::nullopt;
  const bool differs = IsShort(line.text) && !gist.empty() &&
                       first_remarks_.try_emplace(scheduler, gist).first->second != gist;
  if (!differs && !NamesAChange(gist)) return std::nullopt;
  return fmt::format("makes no row of its own, so the runs below join any others of {}{}",
                     scheduler, kHowToPart);
}

void Captions::NoteOtherScheduler() { NoteHeading({}, ""); }

void Captions::NoteDepth(int quote_depth) {
  if (!caption_has_records_ && quote_depth < caption_depth_) caption_.clear();
}

}  // namespace paste
