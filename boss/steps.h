// How tasks that go out in advance are cut into steps and shares.
#pragma once

#include <algorithm>
#include <cstdint>

#include "worker/messages.h"

namespace boss {

/// Steps are equal to within one task, and so are the workers' shares, of each step and of all.
struct Steps {
  std::uint64_t tasks = 0;
  std::uint64_t steps = 1;
  std::uint64_t workers = 1;

  /// Workers count from 0. The order's count is 0 if the step has no task for this one.
  constexpr worker::Order Share(std::uint64_t step, std::uint64_t worker) const {
    const std::uint64_t begin = FirstTask(step);
    const std::uint64_t first = begin + (worker + workers - begin % workers) % workers;
    return {.first = first,
            .stride = workers,
            .count = (FirstTask(step + 1) + workers - 1 - first) / workers};
  }

  constexpr std::uint64_t FirstTask(std::uint64_t step) const {
    return tasks / steps * step + std::min(step, tasks % steps);
  }

  /// How much longer the steps last than if tasks could be divided: 0.5 for 4 tasks on 3 workers.
  constexpr double Rounding() const {
    const auto largest_share = [&](std::uint64_t size) { return (size + workers - 1) / workers; };
    const std::uint64_t longer_steps = tasks % steps;
    const std::uint64_t length = longer_steps * largest_share(tasks / steps + 1) +
                                 (steps - longer_steps) * largest_share(tasks / steps);
    return static_cast<double>(length * workers - tasks) / static_cast<double>(tasks);
  }
};

}  // namespace boss
