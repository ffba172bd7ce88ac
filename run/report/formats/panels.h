// The parts of a plot, as pieces of a gnuplot script.
#pragma once

#include <string>
#include <vector>

#include "run/report/document.h"

namespace report {

struct Panel {
  std::string script;
  int pixels = 0;  ///< Its height.
};

/// The overview of several workloads, if there is one, and then each one's times and budgets.
std::vector<Panel> PanelsOf(const Analysis& analysis);

}  // namespace report
