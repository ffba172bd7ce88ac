#include "run/record/variant_name.h"

#include <fmt/format.h>

#include <array>
#include <map>
#include <utility>

#include "run/base/number.h"
#include "run/base/text.h"

namespace record {
namespace {

struct VariantPart {
  std::string sets;      ///< Sorts the parts. No two parts of a variant set the same thing.
  std::string spelling;  ///< Empty if the part changes nothing.
};

std::string SpellSlice(std::chrono::nanoseconds slice) {
  const auto count = static_cast<double>(slice.count());
  return count < 1e6 ? fmt::format("slice={}us", count / 1e3)
                     : fmt::format("slice={}ms", count / 1e6);
}

std::optional<VariantPart> ReadVariantPart(std::string_view part) {
  const std::string_view typed_name = base::Before(part, "=");
  const std::string_view value = base::After(part.substr(typed_name.size()), "=").value_or("");
  const std::string name = base::Lower(base::Trim(typed_name));
  if (const auto sysctl = base::After(base::Trim(typed_name), "sysctl:");
      sysctl && !value.empty()) {
    return {{fmt::format("3 {}", *sysctl), fmt::format("sysctl:{}={}", *sysctl, value)}};
  }
  if (const auto slice = SliceLength(base::Lower(value)); slice && name == "slice") {
    return {{"2 slice", SpellSlice(*slice)}};
  }
  const auto number = base::ParseNumber<int>(value);
  if (name == "nice" && number) {
    return {{"1 nice", *number == 0 ? "" : fmt::format("nice={}", *number)}};
  }
  if (base::IsAnyOf(name, {"rtprio", "idprio"}) && (number || value.empty())) {
    return {{"0 policy", fmt::format("{}={}", name, number.value_or(31))}};
  }
  if (base::IsAnyOf(name, {"default", "batch", "idle", "rr"}) && value.empty()) {
    return {{"0 policy", name == "default" ? "" : name}};
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::chrono::nanoseconds> SliceLength(std::string_view text) {
  using namespace std::chrono_literals;
  constexpr std::array<std::pair<std::string_view, std::chrono::nanoseconds>, 4> kUnits = {
      {{"ns", 1ns}, {"us", 1us}, {"ms", 1ms}, {"s", 1s}}};
  for (const auto& [suffix, unit] : kUnits) {
    if (!text.ends_with(suffix)) continue;
    text.remove_suffix(suffix.size());
    const auto number = base::ParseNumber<double>(base::Trim(text));
    if (!number || *number <= 0 || unit * *number > 1'000'000s) break;
    const auto length = std::chrono::round<std::chrono::nanoseconds>(unit * *number);
    return length > 0ns ? std::optional(length) : std::nullopt;
  }
  return std::nullopt;
}

std::string CanonicalVariant(std::string_view text) {
  std::map<std::string, std::string> parts;
  for (const std::string_view typed : base::Split(text, "+")) {
    const auto part = ReadVariantPart(typed);
    if (!part || !parts.emplace(part->sets, part->spelling).second) return std::string(text);
  }
  if (parts.empty()) return std::string(text);
  base::Strings spellings;
  for (const auto& [sets, spelling] : parts) {
    if (!spelling.empty()) spellings.push_back(spelling);
  }
  return spellings.empty() ? "default" : base::Join(spellings, "+");
}

}  // namespace record
