#include "run/paste/text/field_reader.h"

#include <fmt/format.h>

#include <chrono>

#include "run/paste/text/excerpt.h"

namespace paste {

std::optional<Seconds> LengthOf(std::optional<Unit> unit) {
  if (unit == Unit::kMilliseconds) return std::chrono::milliseconds(1);
  if (unit == Unit::kSeconds) return Seconds(1);
  if (unit == Unit::kMinutes) return std::chrono::minutes(1);
  if (unit == Unit::kHours) return std::chrono::hours(1);
  return std::nullopt;
}

std::optional<Seconds> FieldReader::Printed(std::string_view text) {
  const auto quantity = Parse(text);
  if (!quantity) return std::nullopt;
  return Plausible(Seconds(quantity->value), text);
}

std::optional<Seconds> FieldReader::Typed(std::string_view text, std::optional<Seconds> unit) {
  const auto quantity = Parse(text);
  if (!quantity) return std::nullopt;
  if (quantity->form == Form::kShortClock) {
    return Refuse(text, "could be h:mm or m:ss; write it like 1:37:00 or 1:37.00");
  }
  if (quantity->form != Form::kBare) {
    if (quantity->mark == Mark::kDoubtfulComma && !page_.uses_decimal_comma) {
      page_.Say(line_, Severity::kWarning,
                fmt::format("the comma in {} is read as a decimal mark; remove it if it marks "
                            "thousands",
                            Excerpt(text)));
    }
    return Plausible(Seconds(quantity->value), text);
  }
  if (!unit) return Refuse(text, "has no unit; add one, or give --unit ms|s|min|h");
  if (!HasClearMark(*quantity, text)) return std::nullopt;
  return Plausible(quantity->value * *unit, text);
}

std::optional<double> FieldReader::Number(std::string_view text) {
  const auto quantity = ParseQuantity(text);
  if (!quantity || quantity->form != Form::kBare) {
    return RefuseForm(text, "a finite number; write it like 2265.67");
  }
  if (quantity->mark == Mark::kDecimalComma) page_.saw_decimal_comma = true;
  if (!HasClearMark(*quantity, text)) return std::nullopt;
  return quantity->value;
}

void FieldReader::SetRate(std::string_view text, std::string_view name) {
  const auto rate = Number(text);
  if (!rate) return;
  if (*rate <= 0) Refuse(text, "is not a rate above zero; correct or remove it");
  record_.run.metric = record::Metric{.name = std::string(name), .value = *rate};
}

void FieldReader::AddMetric(std::string_view text, std::string_view name, record::Better better) {
  const auto number = ParseQuantity(text);
  if (!number || number->form != Form::kBare || number->value < 0) {
    RefuseForm(text, "a number from zero up; correct or remove it");
    return;
  }
  record_.run.metrics.push_back({BoundedLabel(name), number->value, better});
  record_.run.metric = record_.run.metrics.front();
}

void FieldReader::SetCell(std::string_view text, std::optional<Unit> unit) {
  const auto quantity = ParseQuantity(text);
  const bool bare = quantity && quantity->form == Form::kBare;
  if (bare && !unit) {
    Refuse(text, "could be a time or a rate; give --unit ms|s|min|h|rate");
  } else if (bare && unit == Unit::kRate) {
    SetRate(text, "rate");
  } else {
    record_.run.wall = Typed(text, LengthOf(unit));
  }
}

std::optional<ParsedNumber> FieldReader::Parse(std::string_view text) {
  // A sentence or a list may go on after it.
  const auto quantity = ParseQuantity(text.substr(0, text.find_last_not_of(",;.") + 1));
  if (!quantity) return RefuseForm(text, "a time; write it like 1234.5 s, 1h14m12.48s or 13:40.56");
  if (quantity->mark == Mark::kDecimalComma) page_.saw_decimal_comma = true;
  return quantity;
}

bool FieldReader::HasClearMark(const ParsedNumber& quantity, std::string_view text) {
  if (quantity.mark == Mark::kDoubtfulComma && !page_.uses_decimal_comma) {
    Refuse(text, "has a comma that could mark decimals or thousands; use a point or remove it");
    return false;
  }
  if (quantity.mark == Mark::kDoubtfulPoint && page_.uses_decimal_comma) {
    Refuse(text, "could be thousands, as other figures have a decimal comma; use one mark in all");
    return false;
  }
  return true;
}

std::optional<Seconds> FieldReader::Plausible(Seconds time, std::string_view text) {
  // Beyond any machine's CPU time, and low enough that sums of squares stay finite.
  constexpr Seconds kLongest(1e12);
  if (time < Seconds(0)) return Refuse(text, "is a negative time; correct or remove it");
  if (time > kLongest) return Refuse(text, "is too long to be a time; correct or remove it");
  return time;
}

std::nullopt_t FieldReader::RefuseForm(std::string_view text, std::string_view wanted) {
  const Words groups = Split(text, ",.' ");
  const bool has_thousands = groups.size() > 2 && groups[1].size() == 3 &&
                             std::ranges::all_of(groups[1], IsDigit) && IsDigit(groups[2][0]);
  return Refuse(
      text, has_thousands ? "has thousands marks; remove them" : fmt::format("is not {}", wanted));
}

std::nullopt_t FieldReader::Refuse(std::string_view text, std::string_view fault) {
  page_.Refuse(record_, line_, fmt::format("{} {}", Excerpt(text), fault));
  return std::nullopt;
}

}  // namespace paste
