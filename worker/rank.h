// The steps that every rank takes together, before and after the timed part. The boss is one.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "run/measure/meter.h"
#include "run/measure/readings.h"
#include "worker/calculator.h"
#include "worker/messages.h"

namespace worker {

struct RankReport {
  RankReadings readings;
  Evidence evidence;
  bool was_stopped = false;  ///< By a signal, such as that of Ctrl-Z, and then continued.
};

/// Filled in on the boss alone. All but `sums` are by rank.
struct Results {
  std::vector<std::int64_t> sums;
  std::vector<RankReport> reports;
  std::vector<RankTrace> traces;
};

class Participant {
 public:
  /// Builds the tables. Every rank must then call Greet, with or without them.
  explicit Participant(const Brief& brief);

  std::vector<Hello> Greet() const;

  /// Tells every rank whether the boss found all in order and, if so, meets at the barrier.
  bool Start(bool boss_says_go);

  /// After the clocks have stopped. Only the boss's `span` counts.
  Results Finish(const TimedSpan& span);

  Calculator& calculator() { return calculator_.value(); }
  Meter& meter() { return meter_.value(); }

 private:
  std::optional<Meter> meter_;
  std::optional<Calculator> calculator_;
};

/// The whole life of a rank other than the boss.
void RunWorker();

}  // namespace worker
