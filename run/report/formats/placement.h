// A picture of one run: ranks against time, coloured by their share of a CPU.
#pragma once

#include <optional>
#include <string>

#include "run/record/record.h"

namespace report {

struct Placement {
  std::string script;  ///< For gnuplot, from after `set terminal` or `reset` to the plot command.
  int pixels = 0;      ///< The height that it needs.
};

/// Empty unless the run has ranks with CPU shares, a wall time, n and cpus.
std::optional<Placement> PlacementOf(const record::Run& run, const std::string& title);

}  // namespace report
