#include "run/paste/text/excerpt.h"

#include "run/record/identity.h"

namespace paste {
std::string Excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 48;
  std::string shown(text.substr(0, kLongest));
  std::replace_if(
      shown.begin(), shown.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return "'" + shown + (text.size() > kLongest ? "...'" : "'");
}

std::string BoundedLabel(std::string_view text) {
  constexpr std::size_t kLongest = 256;
  return std::string(text.substr(0, kLongest));
}

std::string DistinctLabel(std::string_view text) {
  const std::string start = BoundedLabel(text);
  return start == text ? start : start + "..." + record::Digest({std::string(text)});
}

}  // namespace paste
