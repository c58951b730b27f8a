// Included once per instruction set, so the guard toggles.
#if defined(COEXKIT_CPU_ROUNDED_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef COEXKIT_CPU_ROUNDED_ROWS_INL
#undef COEXKIT_CPU_ROUNDED_ROWS_INL
#else
#define COEXKIT_CPU_ROUNDED_ROWS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "core/buffer.hpp"
#include "core/workers.hpp"
#include "cpu/tiles-inl.hpp"
#include "formulas/ordered_sum.hpp"

HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {

/// Rows as 16-bit integers, whose dot products screen pairs at twice the rate of float, with no rounding in the
/// sums.
///
/// Products are summed in stages. By Cauchy-Schwarz, the rest of one is at most the product of the lengths of what
/// is left of its rows, which rules out most tiles long before their last sample.
class RoundedRows {
 public:
  /// @param longest  No row is longer. Partial dot products then stay near 2^30.
  RoundedRows(const Workers& workers, const Buffer<double>& rows, double longest)
      : scale_(kLargest / longest),
        unit_(1 / (scale_ * scale_)),
        depth_(ceil_div(rows.cols(), 2)),
        stage_depth_(std::max(kFewestSteps, ceil_div(depth_, kMostStages))),
        panels_(rows.rows(), depth_),
        rests_(rows.rows(), kMostStages) {
    // Rounding moves a row by at most e, so a dot product by at most e (2 longest + e).
    // The last term covers the rounding of the double result that decides.
    const double e = std::sqrt(static_cast<double>(rows.cols())) / (2 * scale_);
    error_ = e * (2 * longest + e) + 1e-9 * longest * longest;
    workers.for_rows(panels_.count(), rows.cols() * kLanes<Pair>, [&](Index panel) HWY_ATTR { pack(rows, panel); });
  }

  /// The most by which an estimate() is off.
  [[nodiscard]] double error() const { return error_; }

  [[nodiscard]] double estimate(Pair sum) const { return sum * unit_; }

  /// The pairs whose dot product reaches `dot` all have a sum above this.
  [[nodiscard]] Pair floor_of(double dot) const {
    return static_cast<Pair>(std::floor((dot - error_) * scale_ * scale_)) - 1;
  }

  /// The pairs with a sum above this all reach `dot`.
  [[nodiscard]] Pair ceiling_of(double dot) const {
    return static_cast<Pair>(std::ceil((dot + error_) * scale_ * scale_));
  }

  /// Tells whether any sum of the tile whose corner is (row, col) is above its floor. Only such sums are complete.
  /// @param floors  Gives those of `sums[r][v]` from (r, v).
  template <class Floors>
  HWY_INLINE bool multiply(Index row, Index col, bool absolute, const Floors& floors, Tile<Pair>& sums) const {
    constexpr Index kRows = kRowsAtOnce<Pair>;
    const bool is_above = multiply_rows<0>(row, col, absolute, floors, sums);
    if constexpr (kRows < kTileRows) return multiply_rows<kRows>(row, col, absolute, floors, sums) || is_above;
    return is_above;
  }

 private:
  static constexpr double kLargest = 32767;
  static constexpr Index kMostStages = 8;
  static constexpr Index kFewestSteps = 16;  // Of a stage, to repay its check.

  HWY_INLINE void pack(const Buffer<double>& rows, Index panel) {
    const double scale = scale_;
    panels_.pack(panel, rows.rows(), depth_,
                 [&](Index row, Index step) HWY_ATTR { return rounded(rows.row(row), rows.cols(), step, scale); });
    // A row's stages come in order, so each takes its own squares off the rest.
    double rest = 0;
    rests_.pack(panel, rows.rows(), kMostStages, [&](Index row, Index stage) HWY_ATTR {
      const auto squares = [&](Index begin, Index end) HWY_ATTR {
        return formulas::ordered_dot(rows.row(row) + begin, rows.row(row) + begin, end - begin);
      };
      const Index end = 2 * (stage + 1) * stage_depth_;
      if (end >= rows.cols()) return Pair{0};
      rest = stage == 0 ? squares(end, rows.cols()) : rest - squares(end - 2 * stage_depth_, end);
      return static_cast<Pair>(std::min(kLargest, std::sqrt(std::max(rest, 0.0)) * scale + 2));
    });
  }

  template <Index kFirst, class Floors>
  HWY_INLINE bool multiply_rows(Index row, Index col, bool absolute, const Floors& floors, Tile<Pair>& sums) const {
    const hn::ScalableTag<Pair> d;
    const auto each = [](const auto& visit) __attribute__((always_inline)) HWY_ATTR {
#pragma GCC unroll 8
      for (Index r = kFirst; r < kFirst + kRowsAtOnce<Pair>; ++r) {
#pragma GCC unroll 3
        for (Index v = 0; v < kTileVectors; ++v) visit(r, v);
      }
    };
    const auto strength = [&](Index r, Index v) HWY_ATTR { return absolute ? hn::Abs(sums[r][v]) : sums[r][v]; };
    const TileFactors<Pair> values(panels_, row, col);
    const TileFactors<Pair> rests(rests_, row, col);
    each([&](Index r, Index v) HWY_ATTR { sums[r][v] = hn::Zero(d); });
    bool is_above = true;
    for (Index stage = 0, step = 0; is_above && step < depth_; ++stage) {
      for (const Index end = std::min(depth_, step + stage_depth_); step < end; ++step) {
        each([&](Index r, Index v) HWY_ATTR {
          sums[r][v] = MultiplyAddPairs()(values.left(step, r), values.right(step, v), sums[r][v]);
        });
      }
      auto above = hn::FirstN(d, 0);
      each([&](Index r, Index v) HWY_ATTR {
        const auto most = MultiplyAddPairs()(rests.left(stage, r), rests.right(stage, v), strength(r, v));
        above = hn::Or(above, hn::Gt(most, floors(r, v)));
      });
      is_above = !hn::AllFalse(d, above);
    }
    each([&](Index r, Index v) HWY_ATTR { sums[r][v] = strength(r, v); });
    return is_above;
  }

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
  Index depth_;
  Index stage_depth_;
  Panels<Pair> panels_;
  Panels<Pair> rests_;  // After each stage, the length of the rest of each row, rounded up.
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
