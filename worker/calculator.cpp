#include "worker/calculator.h"

#include <algorithm>

#include "reverb/cell.h"
#include "reverb/random.h"
#include "reverb/tasks.h"

namespace worker {

std::uint64_t TaskMark(std::uint64_t task) { return reverb::Hash(0, task); }

Calculator::Calculator(const reverb::Input& input) : tables_(input), sums_(input.range_bins) {
  // Some virtual machines take a microsecond to read the wall clock, so not after every cell. But
  // the CPU shares and the trace are only as fine as the polls, and the largest cells are long.
  constexpr std::uint64_t kTermsPerPoll = 1 << 20;
  const std::uint64_t terms_per_cell = tables_.modes.size() * input.scatterers_per_cell;
  cells_per_poll_ = std::clamp<std::uint64_t>(kTermsPerPoll / terms_per_cell, 1, 16);
}

void Calculator::Carry(const Order& order, Meter& meter) {
  for (std::uint64_t i = 0; i < order.count; ++i) DoTask(order.first + i * order.stride, meter);
}

void Calculator::DoTask(std::uint64_t task, Meter& meter) {
  meter.BeginTask(task);
  const reverb::CellRange cells = reverb::TaskCells(tables_.input, task);
  for (std::uint64_t cell = cells.first; cell < cells.end; ++cell) {
    const double power = reverb::CellPower(tables_, cell);
    sums_[cell % sums_.size()] += reverb::ToFixedPoint(power);
    evidence_.last_cell = {cell, power};
    if (!evidence_.first_cell) evidence_.first_cell = evidence_.last_cell;
    if (++cells_done_ % cells_per_poll_ == 0) meter.Poll();
  }
  evidence_.task_marks += TaskMark(task);
  meter.EndTask();
}

}  // namespace worker
