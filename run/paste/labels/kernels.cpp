#include "run/paste/labels/kernels.h"

#include <fmt/format.h>

#include "run/paste/text/excerpt.h"
#include "run/paste/text/prose.h"

namespace paste {

void Kernels::NoteCommand(std::string_view uname) {
  constexpr int kMostLines = 3;
  if (flags_.empty()) flags_ = uname;
  has_other_flags_ = uname != flags_;
  lines_awaited_ = uname.empty() ? 0 : kMostLines;
  output_.clear();
}

void Kernels::NotePrompt(std::string_view prompt, int line) {
  std::string site;
  for (const std::string_view word : Split(prompt)) {
    // Other words with digits are clocks and counters. Who is logged in does not matter.
    if (HasDigit(word) && word.find_first_of("@/") == std::string_view::npos) continue;
    site += Join(Names(word.substr(word.find('@') + 1)), " ");
  }
  if (site.empty()) return;
  site_ =
      fmt::format("prompt at line {}", first_lines_.try_emplace("$" + site, line).first->second);
}

bool Kernels::NoteOutput(const Line& line) {
  constexpr std::size_t kShortestWrappedLine = 55;
  if (lines_awaited_ == 0 || line.text.empty() || line.text.ends_with(':') ||
      (output_.empty() && !HasDigit(line.text))) {
    lines_awaited_ = 0;
    return false;
  }
  const std::string known = release_;
  // Without its blanks, since mail wraps at varying places.
  for (const std::string_view word : Split(line.text)) {
    output_ += word;
    if (release_ == known && IsKernelRelease(word)) release_ = BoundedLabel(word);
  }
  lines_awaited_ = line.text.size() < kShortestWrappedLine ? 0 : lines_awaited_ - 1;
  if (has_other_flags_ && (known.empty() || known == release_)) return true;
  name_ =
      fmt::format("uname at line {}", first_lines_.try_emplace(output_, line.number).first->second);
  return true;
}

}  // namespace paste
