#include "reverb/cell.h"

#include <Eigen/Core>
#include <numbers>

#include "reverb/scatterers.h"
#include "reverb/sine.h"

namespace reverb {
namespace {

// Three vectors of scatterers hide the polynomial's latency. With four, clang takes twice as long.
constexpr int kLanes =
    std::max(EIGEN_MAX_STATIC_ALIGN_BYTES, 16) / static_cast<int>(sizeof(double));
constexpr int kBlockSize = 3 * kLanes;
using Batch = Eigen::Array<double, kBlockSize, 1>;

/// A complex number for each scatterer of a block.
struct ComplexBlock {
  Batch real = Batch::Zero();
  Batch imag = Batch::Zero();
};

ComplexBlock operator*(const ComplexBlock& a, const ComplexBlock& b) {
  return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

}  // namespace

// Left to its own judgement, clang calls Eigen's helpers instead of inlining them.
[[gnu::flatten]] double CellPower(const Tables& tables, std::uint64_t cell) {
  constexpr double kTurnsPerRadian = std::numbers::inv_pi / 2;
  const Scatterers scatterers(tables, cell);
  const std::uint64_t count = tables.input.scatterers_per_cell;
  const std::size_t mode_count = tables.modes.size();
  const ModeWeight* weights = &tables.weights[scatterers.bin() * mode_count];
  const double depth = tables.input.water_depth_m * kTurnsPerRadian;

  // cosine = 1 - versine, and the ones are summed here, once.
  ModeWeight total{};
  for (std::size_t m = 0; m < mode_count; ++m) {
    total.source += weights[m].source;
    total.receiver += weights[m].receiver;
  }

  ComplexBlock echo;
  for (std::uint64_t first = 0; first < count; first += kBlockSize) {
    // The last block is padded with scatterers of no strength.
    Batch range = Batch::Zero();
    ComplexBlock strength;
    for (int j = 0; j < kBlockSize && first + j < count; ++j) {
      const Scatterer scatterer = scatterers[first + j];
      range[j] = scatterer.range_m * kTurnsPerRadian;
      strength.real[j] = scatterer.strength.real();
      strength.imag[j] = scatterer.strength.imag();
    }

    ComplexBlock out{.real = Batch::Constant(total.source)};
    ComplexBlock back{.real = Batch::Constant(total.receiver)};
    const auto phase_of = [&](const Mode& mode) {
      return PartTurn<Batch>(mode.vertical * depth - mode.lag * range);
    };
    Batch next_phase = phase_of(tables.modes.front());
    for (std::size_t m = 0; m < mode_count; ++m) {
      // A mode ahead, which shortens the chain of operations that wait for each other.
      const Batch phase = next_phase;
      next_phase = phase_of(tables.modes[std::min(m + 1, mode_count - 1)]);
      const auto [sine, versine] = Rotate(phase);
      out.real -= weights[m].source * versine;
      out.imag += weights[m].source * sine;
      back.real -= weights[m].receiver * versine;
      back.imag += weights[m].receiver * sine;
    }
    const ComplexBlock term = strength * out * back;
    echo.real += term.real;
    echo.imag += term.imag;
  }
  return std::norm(std::complex(echo.real.sum(), echo.imag.sum())) / static_cast<double>(count);
}

}  // namespace reverb
