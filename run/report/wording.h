// The words and numbers that all parts of a report share.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "run/analysis/analysis.h"
#include "run/report/document.h"

namespace report {

/// "-" if empty.
std::string Fixed(std::optional<double> value, int decimals);
std::string Percent(std::optional<double> share, int decimals = 1);

/// Two or three digits, and no exponent.
std::string Milliseconds(double seconds);

/// "0.963-0.993", "unbounded" or "-".
std::string IntervalText(const stats::Ratio& ratio);

/// As in JSON, CSV and the names of files.
std::string_view VerdictWord(stats::Verdict verdict);
std::string_view QuantityWord(Quantity quantity);

/// As in sentences and tables: "same" says within what.
std::string VerdictPhrase(stats::Verdict verdict);

struct Axis {
  std::string name;
  std::vector<std::string> values;  ///< One for each group of the study.
  bool varies = false;
};

/// Names a section's study and groups by what tells them from the others.
class GroupNames {
 public:
  GroupNames(const Analysis& analysis, const Study& study);

  /// Such as "reverbmp on 2 CPUs".
  const std::string& title() const { return title_; }
  const std::vector<Axis>& axes() const { return axes_; }

  const std::string& RowOf(std::size_t group) const;

  /// The axes that vary, such as " (dispatch static, task 10 ms)"; empty if none does.
  std::string AxesOf(std::size_t group, std::string_view except = "") const;

  /// Such as "ULE at n = 17 (dispatch static)".
  std::string Of(std::size_t group) const;

 private:
  const Study& study_;
  std::string title_;
  std::vector<Axis> axes_;
};

}  // namespace report
