// Which groups of runs are set against which.
#pragma once

#include <cstddef>
#include <vector>

#include "run/analysis/study.h"
#include "run/record/record.h"

namespace analysis {

/// What differs between the two sides.
enum class Across { kN, kRows, kLoad };

struct GroupPair {
  Across across = Across::kRows;
  std::size_t of = 0;  ///< An index into the study's groups.
  std::size_t over = 0;
  bool gets_verdict = true;  ///< Given enough runs.
};

/// Each n over the n before it, each row over the baseline, and each load over none.
std::vector<GroupPair> PairsOf(const Study& study);

struct RunPair {
  std::size_t of = 0;
  std::size_t over = 0;
};

/// The pairs that the report of a sweep will judge, as indexes into `one_run_each`: a record for
/// each configuration, which needs no times.
std::vector<RunPair> VerdictPairs(const std::vector<record::Run>& one_run_each);

}  // namespace analysis
