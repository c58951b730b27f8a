// Included once per instruction set, so the guard toggles.
#if defined(COEXKIT_CPU_ROUNDED_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef COEXKIT_CPU_ROUNDED_ROWS_INL
#undef COEXKIT_CPU_ROUNDED_ROWS_INL
#else
#define COEXKIT_CPU_ROUNDED_ROWS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "core/buffer.hpp"
#include "core/workers.hpp"
#include "cpu/tiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {

/// Rows as 16-bit integers, whose dot products screen pairs at twice the rate of float, with no rounding in the sums.
class RoundedRows {
 public:
  /// @param longest  No row is longer. By Cauchy-Schwarz, partial dot products then stay near 2^30.
  RoundedRows(const Workers& workers, const Buffer<double>& rows, double longest)
      : scale_(32767 / longest), unit_(1 / (scale_ * scale_)), panels_(rows.rows(), ceil_div(rows.cols(), 2)) {
    // Rounding moves a row by at most e, so a dot product by at most e (2 longest + e).
    // The last term covers the rounding of the double result that decides.
    const double e = std::sqrt(static_cast<double>(rows.cols())) / (2 * scale_);
    error_ = e * (2 * longest + e) + 1e-9 * longest * longest;
    workers.for_rows(panels_.count(), rows.cols() * kLanes<Pair>, [&](Index panel) HWY_ATTR {
      panels_.pack(panel, rows.rows(), ceil_div(rows.cols(), 2),
                   [&, scale = scale_](Index row, Index step) HWY_ATTR { return rounded(rows.row(row), rows.cols(), step, scale); });
    });
  }

  /// The most by which an estimate() is off.
  [[nodiscard]] double error() const { return error_; }

  [[nodiscard]] double estimate(Pair sum) const { return sum * unit_; }

  /// The pairs whose dot product reaches `dot` all have a sum above this.
  [[nodiscard]] Pair floor_of(double dot) const {
    return static_cast<Pair>(std::floor((dot - error_) * scale_ * scale_)) - 1;
  }

  /// The pairs with a sum above this all reach `dot`.
  [[nodiscard]] Pair ceiling_of(double dot) const { return static_cast<Pair>(std::ceil((dot + error_) * scale_ * scale_)); }

  /// The sums of the tile whose corner is (row, col).
  HWY_INLINE void multiply(Index row, Index col, bool absolute, Tile<Pair>& sums) const {
    multiply_tile(panels_, row, col, MultiplyAddPairs(), sums);
    if (!absolute) return;
#pragma GCC unroll 8
    for (Index r = 0; r < kTileRows; ++r) sums[r] = {hn::Abs(sums[r][0]), hn::Abs(sums[r][1]), hn::Abs(sums[r][2])};
  }

 private:
  HWY_INLINE static Pair rounded(const double* row, Index count, Index step, double scale) {
    constexpr double kRounder = 0x1.8p52;  // Adding it leaves the nearest integer in the low bits.
    const auto half = [&](Index k) {
      return k < count ? static_cast<std::uint16_t>(std::bit_cast<std::uint64_t>(row[k] * scale + kRounder)) : 0U;
    };
    return static_cast<Pair>(half(2 * step) | half(2 * step + 1) << 16);
  }

  double scale_;
  double unit_;  // Of a sum.
  double error_ = 0;
  Panels<Pair> panels_;
};

/// A bit for each lane of `sums` that is above that of `bounds`.
HWY_INLINE BitWord lanes_above(Vector<Pair> sums, Vector<Pair> bounds) {
  std::array<std::uint8_t, sizeof(BitWord)> bytes{};
  hn::StoreMaskBits(hn::ScalableTag<Pair>(), hn::Gt(sums, bounds), bytes.data());
  return std::bit_cast<BitWord>(bytes);
}

}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
