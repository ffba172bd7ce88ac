// The arithmetic from clock readings to the figures of a record.
#pragma once

#include <vector>

#include "boss/clocks.h"
#include "run/record/record.h"
#include "worker/rank.h"

namespace boss {

/// The vectors are by rank.
struct Measurements {
  Clocks start;
  Clocks stop;
  std::vector<worker::Hello> hellos;
  std::vector<worker::RankReadings> reports;
};

/// Fills in the times, the budget, the ideal, the ranks, the skew and the variant.
/// `run` must already hold n, cpus, the quota and how the boss waits.
void AddAccounts(const Measurements& measured, record::Run& run);

}  // namespace boss
