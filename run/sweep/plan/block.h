// A block is the runs of one plan in one boot under one scheduler. It knows what is left to do.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "run/sweep/plan/plan.h"

namespace sweep {

class Block {
 public:
  /// Goes on with the latest such block among `earlier`, unless there is none or `again` is set.
  Block(const Plan& plan, const std::optional<std::string>& boot_id,
        const std::vector<record::Run>& earlier, bool again);

  /// What a record of this round says about its sweep.
  record::Sweep SweepOf(int round) const;

  int MostRounds() const;

  /// The configurations that lack a good run in this round and still need one, shuffled.
  std::vector<std::size_t> Due(int round) const;

  /// The same for every round from `round` up to the next point at which the sweep may end.
  std::vector<std::size_t> DueFrom(int round) const;

  /// The configurations of so many unrecorded runs; none if the block is complete.
  std::vector<std::size_t> WarmUps(int runs) const;

  void Note(const record::Run& run);

  std::size_t GoodRuns() const;

 private:
  struct Progress {
    std::set<int> rounds;
    std::vector<record::Run> runs;  ///< Kept only for run-until-clear.
  };

  std::vector<bool> StillNeeded(int round) const;

  const Plan& plan_;
  record::Sweep sweep_;
  std::vector<Progress> progress_;
  std::vector<bool> settled_;  ///< For each of the plan's comparisons.
};

}  // namespace sweep
