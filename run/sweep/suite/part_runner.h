// A part of the suite is a process of its own: first asked for its plan, then run.
#pragma once

#include <string>

#include "run/sweep/suite/parts.h"

namespace sweep {

struct PartPlan {
  enum class State { kReady, kNotInstalled, kWrongCall, kFailed };

  State state = State::kReady;
  int runs = 0;      ///< Those that this boot still lacks.
  std::string text;  ///< What its --dry-run printed or, unless it is ready, why not.
};

PartPlan PlanPart(const SuitePart& part);

/// Whether all its runs counted. It shows its own progress, and ends when we do.
bool RunPart(const SuitePart& part);

}  // namespace sweep
