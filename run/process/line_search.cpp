#include "run/process/line_search.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace process {
namespace {

/// Just past the last end of a line; 0 if there is none.
std::size_t EndOfLastLine(std::string_view bytes) {
  std::size_t end = 0;
  for (const char mark : {'\n', '\r'}) {
    if (const void* found = memrchr(bytes.data() + end, mark, bytes.size() - end)) {
      end = static_cast<const char*>(found) - bytes.data() + 1;
    }
  }
  return end;
}

}  // namespace

void LineSearch::Append(std::string_view bytes) {
  if (finders_.empty()) return;
  const std::size_t end = EndOfLastLine(bytes);
  if (end > 0) {
    const std::size_t first = std::min(bytes.find('\n'), bytes.find('\r'));
    const bool too_long = in_long_line_ || held_.size() - whole_lines_ + first > kLongestLine;
    if (too_long) held_.resize(whole_lines_);
    held_ += too_long ? bytes.substr(first, end - first) : bytes.substr(0, end);
    whole_lines_ = held_.size();
    in_long_line_ = false;
  }
  if (!in_long_line_) held_ += bytes.substr(end);
  if (held_.size() - whole_lines_ > kLongestLine) {
    held_.resize(whole_lines_);
    in_long_line_ = true;
  }
  // Most outputs are shorter, and so take no CPU from the job.
  constexpr std::size_t kHeldBack = std::size_t{256} << 10;
  if (whole_lines_ < kHeldBack) return;
  Search(std::string_view(held_).substr(0, whole_lines_));
  held_.erase(0, std::exchange(whole_lines_, 0));
}

Finds LineSearch::Finish() {
  Search(held_);
  return last_;
}

void LineSearch::Search(std::string_view lines) {
  for (std::size_t i = 0; i < finders_.size(); ++i) {
    if (auto found = finders_[i](lines)) last_[i] = std::move(found);
  }
}

}  // namespace process
