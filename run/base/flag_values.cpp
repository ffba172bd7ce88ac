#include "run/base/flag_values.h"

#include <fmt/core.h>

#include "run/base/number.h"

namespace base {
namespace {

[[noreturn]] void Refuse(std::string_view what, std::string_view text, std::string_view wanted) {
  throw UsageError(fmt::format("{} is '{:.40}', but must be {}", what, text, wanted));
}

}  // namespace

std::int64_t WholeNumber(std::string_view what, std::string_view text, std::int64_t least,
                         std::int64_t most) {
  const auto number = ParseNumber<std::int64_t>(text);
  if (number && *number >= least && *number <= most) return *number;
  Refuse(what, text, fmt::format("a whole number from {} to {}", least, most));
}

double PositiveNumber(std::string_view what, std::string_view text, double most) {
  const auto number = ParseNumber<double>(Trim(text));
  if (number && *number > 0 && *number <= most) return *number;
  Refuse(what, text, fmt::format("a number above 0 and at most {}", most));
}

std::size_t ChoiceAmong(std::string_view what, std::string_view text,
                        std::span<const std::string_view> words) {
  const auto found = std::ranges::find(words, text);
  if (found == words.end()) Refuse(what, text, "one of " + Join(words, ", "));
  return found - words.begin();
}

Strings ListItems(std::string_view what, std::string_view text) {
  Strings items;
  for (std::size_t start = 0; start <= text.size();) {
    const std::string_view item = Before(text.substr(start), ",");
    if (items.emplace_back(Lower(Trim(item))).empty()) {
      throw UsageError(fmt::format("{} has an empty item in '{:.40}'", what, text));
    }
    start += item.size() + 1;
  }
  return items;
}

}  // namespace base
