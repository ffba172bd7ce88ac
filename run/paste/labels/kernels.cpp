#include "run/paste/labels/kernels.h"

#include <fmt/format.h>

#include "run/paste/text/excerpt.h"

namespace paste {

void Kernels::NoteCommand(std::string_view uname) {
  constexpr int kMostLines = 3;
  if (flags_.empty()) flags_ = uname;
  lines_awaited_ = !uname.empty() && uname == flags_ ? kMostLines : 0;
  output_.clear();
}

bool Kernels::NoteOutput(const Line& line) {
  constexpr std::size_t kShortestWrappedLine = 55;
  if (lines_awaited_ == 0 || line.text.empty() || line.text.ends_with(':') ||
      (output_.empty() && !HasDigit(line.text))) {
    lines_awaited_ = 0;
    return false;
  }
  // Without its blanks, since mail wraps at varying places.
  for (const std::string_view word : Split(line.text)) output_ += word;
  lines_awaited_ = line.text.size() < kShortestWrappedLine ? 0 : lines_awaited_ - 1;
  name_ =
      fmt::format("uname at line {}", first_lines_.try_emplace(output_, line.number).first->second);
  return true;
}

}  // namespace paste
