#pragma once

#include <string>

namespace report {

/// A gnuplot string that stays text, whatever `text` holds.
std::string GnuplotString(const std::string& text);

/// What gnuplot writes for `script`. No shell is involved. Throws std::runtime_error.
std::string RunGnuplot(const std::string& script);

}  // namespace report
