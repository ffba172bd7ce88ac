// The words and numbers that all parts of a report share.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "run/report/document.h"

namespace report {

/// "-" if empty.
std::string Fixed(std::optional<double> value, int decimals);
std::string Percent(std::optional<double> share, int decimals = 1);

/// Two or three digits, and no exponent.
std::string Milliseconds(double seconds);
std::string RoughSeconds(double seconds);

/// In a table: "0.978", or "+4.2" for a difference.
std::string RatioText(const Estimate& estimate);

/// "0.963-0.993", "+1.1 to +7.3", "unbounded" or "-".
std::string IntervalText(const Estimate& estimate);

/// In a sentence: "18% (16-21%) longer", with `more` or `less` as the ratio is above or below 1.
std::string ChangeText(const Estimate& estimate, std::string_view more, std::string_view less);

/// As in JSON, CSV and the names of files.
std::string_view VerdictWord(stats::Verdict verdict);
std::string_view VerdictWord(stats::Fairness verdict);

/// As in sentences and tables: "same" says within what.
std::string VerdictPhrase(stats::Verdict verdict);

}  // namespace report
