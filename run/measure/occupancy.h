// From where each rank was seen to who was on each CPU.
#pragma once

#include <map>
#include <vector>

#include "run/measure/trace_buffer.h"

namespace measure {

/// A time in which the same ranks were on a CPU, running or waiting their turn.
struct Occupancy {
  /// More are only counted, so that a trace does not grow with the square of the ranks.
  static constexpr std::size_t kMostNamed = 6;

  Clock::time_point end;  ///< It starts where the one before it ends.
  std::size_t count = 0;
  std::vector<int> ranks;            ///< The lowest of them.
  Clock::duration longest_unseen{};  ///< In the stays of `ranks`.
};

/// By CPU, each covering all of `span`. A CPU on which no rank was seen is left out.
std::map<int, std::vector<Occupancy>> Occupancies(const std::vector<RankTrace>& traces,
                                                  const TimedSpan& span);

}  // namespace measure
