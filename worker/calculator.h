#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "reverb/tables.h"
#include "run/measure/meter.h"
#include "worker/messages.h"

namespace worker {

struct CellSample {
  std::uint64_t cell = 0;
  double power = 0;
};

/// What lets the boss check a rank's work afterwards, in a space that does not grow with it.
struct Evidence {
  std::uint64_t task_marks = 0;  ///< The wrapping sum of TaskMark over the tasks done.
  std::optional<CellSample> first_cell;
  std::optional<CellSample> last_cell;
};

std::uint64_t TaskMark(std::uint64_t task);

/// One rank's tables, and its sums over the tasks that it has done.
class Calculator {
 public:
  explicit Calculator(const reverb::Input& input);

  void Carry(const Order& order, Meter& meter);

  const reverb::Tables& tables() const { return tables_; }
  const std::vector<std::int64_t>& sums() const { return sums_; }
  const Evidence& evidence() const { return evidence_; }

 private:
  void DoTask(std::uint64_t task, Meter& meter);

  reverb::Tables tables_;
  std::vector<std::int64_t> sums_;
  Evidence evidence_;
  std::uint64_t cells_per_poll_ = 1;
  std::uint64_t cells_done_ = 0;
};

}  // namespace worker
