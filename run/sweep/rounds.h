// The sweep proper: a warm-up, then shuffled rounds, each record on disk before the next run.
#pragma once

#include <functional>

#include "run/sweep/plan/block.h"
#include "run/sweep/progress.h"
#include "run/sweep/results_folder.h"
#include "run/sweep/runner.h"

namespace sweep {

class Rounds {
 public:
  Rounds(const Plan& plan, Block& block, Runner& runner, Forecast& forecast, ResultsFolder& results)
      : plan_(plan), block_(block), runner_(runner), forecast_(forecast), results_(results) {}

  void WarmUp(int runs);

  /// Returns how many runs did not count. Throws on a stop signal, or if the first runs all fail
  /// alike. Calls `after_first_round` if more rounds follow it.
  int RunAll(const std::function<void()>& after_first_round);

 private:
  Attempt Make(std::size_t configuration, int round);
  void Keep(const Attempt& attempt);
  void ShowProgress(const std::string& step, std::size_t configuration,
                    const std::vector<std::size_t>& ahead) const;
  void StopIfHopeless(std::size_t runs_left) const;

  const Plan& plan_;
  Block& block_;
  Runner& runner_;
  Forecast& forecast_;
  ResultsFolder& results_;
  ProgressLine line_;
  std::size_t runs_made_ = 0;
  std::vector<record::Run> failures_;
};

}  // namespace sweep
