#include "run/report/wording.h"

#include <fmt/format.h>

#include <cmath>

#include "run/record/names.h"

namespace report {

std::string Fixed(std::optional<double> value, int decimals) {
  if (!value) return "-";
  if (std::abs(*value) >= 1e9) return fmt::format("{:.3e}", *value);
  const bool rounds_to_zero = std::abs(*value) * std::pow(10, decimals) < 0.5;
  return fmt::format("{:.{}f}", rounds_to_zero ? 0.0 : *value, decimals);
}

std::string Percent(std::optional<double> share, int decimals) {
  return share ? Fixed(100 * *share, decimals) + '%' : "-";
}

std::string Milliseconds(double seconds) {
  const double ms = 1000 * seconds;
  return Fixed(ms, ms < 0.995 ? 2 : ms < 9.95 ? 1 : 0) + " ms";
}

std::string RoughSeconds(double seconds) {
  return seconds < 0.0995 ? Milliseconds(seconds)
                          : Fixed(seconds, seconds < 0.995 ? 2
                                           : seconds < 9.5 ? 1
                                                           : 0) +
                                " s";
}

std::string RatioText(const Estimate& estimate) {
  const double value = estimate.ratio.value;
  return estimate.is_difference ? fmt::format("{:+.4g}", value) : Fixed(value, 3);
}

std::string IntervalText(const Estimate& estimate) {
  if (estimate.ratio.bounds == stats::Bounds::kUnbounded) return "unbounded";
  if (!estimate.ratio.interval) return "-";
  const auto [low, high] = *estimate.ratio.interval;
  if (estimate.is_difference) return fmt::format("{:+.4g} to {:+.4g}", low, high);
  return Fixed(low, 3) + '-' + Fixed(high, 3);
}

std::string ChangeText(const Estimate& estimate, std::string_view more, std::string_view less) {
  const double none = estimate.is_difference ? 0 : 1;
  const bool is_more = estimate.ratio.value >= none;
  const auto size = [&](double value) { return is_more ? value - none : none - value; };
  const double change = size(estimate.ratio.value);
  const auto number = [&](double value) {
    return estimate.is_difference ? fmt::format("{:.4g}", value)
                                  : Fixed(100 * value, change < 0.0995 ? 1 : 0);
  };
  const std::string_view unit = estimate.is_difference ? "" : "%";
  std::string range;
  if (const auto& interval = estimate.ratio.interval) {
    const auto [low, high] = std::minmax({size(interval->low), size(interval->high)});
    range = number(low).starts_with('-')
                ? fmt::format(" ({}{} to {}{})", number(low), unit, number(high), unit)
                : fmt::format(" ({}-{}{})", number(low), number(high), unit);
  }
  return fmt::format("{}{}{} {}", number(change), unit, range, is_more ? more : less);
}

std::string_view VerdictWord(stats::Verdict verdict) {
  constexpr record::Words<4> kWords = {"same", "slower", "faster", "unclear"};
  return kWords.at(static_cast<std::size_t>(verdict));
}

std::string_view VerdictWord(stats::Fairness verdict) {
  constexpr record::Words<3> kWords = {"loses", "fair", "unclear"};
  return kWords.at(static_cast<std::size_t>(verdict));
}

std::string VerdictPhrase(stats::Verdict verdict) {
  if (verdict == stats::Verdict::kSame) return "same within " + Percent(stats::kSameWithin, 0);
  return std::string(VerdictWord(verdict));
}

}  // namespace report
