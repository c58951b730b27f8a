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
#include <span>

#include "core/buffer.hpp"
#include "core/workers.hpp"
#include "cpu/tiles-inl.hpp"
#include "formulas/ordered_sum.hpp"

HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {

/// The pairs of a tile whose strength is above a floor. Other strengths may be incomplete.
struct ScreenedTile {
  HWY_ALIGN std::array<std::array<Pair, kTileCols<Pair>>, kTileRows> strengths;
  std::array<BitWord, kTileRows> above;
};

/// A bit for each column of a tile's row where `value(v)` is above `bound(v)`. Both give the row's vector v.
template <class Value, class Bound>
HWY_INLINE BitWord columns_above(const Value& value, const Bound& bound) {
  BitWord columns = 0;
#pragma GCC unroll 3
  for (Index v = 0; v < kTileVectors; ++v) {
    std::array<std::uint8_t, sizeof(BitWord)> bytes{};
    hn::StoreMaskBits(hn::ScalableTag<Pair>(), hn::Gt(value(v), bound(v)), bytes.data());
    columns |= std::bit_cast<BitWord>(bytes) << v * kLanes<Pair>;
  }
  return columns;
}

/// Rows as 16-bit integers, whose dot products screen pairs at up to twice the rate of float, with no rounding in
/// the sums.
///
/// Products are summed in stages. By Cauchy-Schwarz, the rest of one is at most the product of the lengths of what
/// is left of its rows, which rules out most pairs long before their last sample. Once few pairs of a tile are
/// still open, they are finished one by one.
class RoundedRows {
 public:
  /// @param longest  No row is longer. Partial dot products then stay near 2^30.
  RoundedRows(const Workers& workers, const Buffer<double>& rows, double longest)
      : scale_(kLargest / longest),
        unit_(1 / (scale_ * scale_)),
        depth_(ceil_div(rows.cols(), 2)),
        stage_depth_(round_up(ceil_div(depth_, kMostStages), kFewestSteps)),
        rows_(round_up(rows.rows(), kTileCols<Pair>), round_up(depth_, kFewestSteps)),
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

  /// Screens the tile whose corner is (row, col). If this gives false, no pair is above its floor.
  /// @param floors  Gives those of row r's vector v from (r, v).
  template <class Floors>
  HWY_INLINE bool screen(Index row, Index col, bool absolute, const Floors& floors, ScreenedTile& tile) const {
    constexpr Index kRows = kRowsAtOnce<Pair>;
    tile.above = {};
    const bool is_open = screen_rows<0>(row, col, absolute, floors, tile);
    if constexpr (kRows < kTileRows) return screen_rows<kRows>(row, col, absolute, floors, tile) || is_open;
    return is_open;
  }

 private:
  static constexpr hn::ScalableTag<Pair> kPairs{};
  static constexpr double kLargest = 32767;
  static constexpr Index kMostStages = 8;
  static constexpr Index kFewestSteps = 16;  // Of a stage, to repay its check. Stages so begin on whole vectors.

  HWY_INLINE void pack(const Buffer<double>& rows, Index panel) {
    const double scale = scale_;
    for (Index row = panel * kLanes<Pair>; row < (panel + 1) * kLanes<Pair>; ++row) {
      std::ranges::fill(rows_.row(row), 0);
      if (row < rows.rows()) round({rows.row(row), rows.row(row) + rows.cols()}, scale, &rows_(row, 0));
    }
    panels_.pack(panel, rows.rows(), depth_, [&](Index row, Index step) { return rows_(row, step); });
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

  HWY_INLINE static void round(std::span<const double> values, double scale, Pair* pairs) {
    constexpr double kRounder = 0x1.8p52;  // Adding it leaves the nearest integer in the low bits.
    const auto half = [&](Index k) {
      return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(values[k] * scale + kRounder) & 0xFFFF);
    };
    const Index whole = std::ssize(values) / 2;
    for (Index k = 0; k < whole; ++k) pairs[k] = static_cast<Pair>(half(2 * k) | half(2 * k + 1) << 16);
    if (values.size() % 2 != 0) pairs[whole] = static_cast<Pair>(half(2 * whole));
  }

  template <Index kFirst, class Floors>
  HWY_INLINE bool screen_rows(Index row, Index col, bool absolute, const Floors& floors, ScreenedTile& tile) const {
    constexpr Index kEnd = kFirst + kRowsAtOnce<Pair>;
    const auto each = [](const auto& visit) __attribute__((always_inline)) HWY_ATTR {
#pragma GCC unroll 8
      for (Index r = kFirst; r < kEnd; ++r) {
#pragma GCC unroll 3
        for (Index v = 0; v < kTileVectors; ++v) visit(r, v);
      }
    };
    const TileFactors<Pair> values(panels_, row, col);
    const TileFactors<Pair> rests(rests_, row, col);
    const auto strength = [&](Vector<Pair> sums) HWY_ATTR { return absolute ? hn::Abs(sums) : sums; };
    const auto most = [&](Vector<Pair> sums, Index stage, Index r, Index v) HWY_ATTR {
      return MultiplyAddPairs()(rests.left(stage, r), rests.right(stage, v), strength(sums));
    };

    Tile<Pair> sums;
    each([&](Index r, Index v) HWY_ATTR { sums[r][v] = hn::Zero(kPairs); });
    Index stage = 0;
    Index step = 0;
    for (;; ++stage) {
      for (const Index end = std::min(depth_, step + stage_depth_); step < end; ++step) {
        each([&](Index r, Index v) HWY_ATTR {
          sums[r][v] = MultiplyAddPairs()(values.left(step, r), values.right(step, v), sums[r][v]);
        });
      }
      if (step == depth_) break;
      auto open = hn::Zero(kPairs);
      each([&](Index r, Index v) HWY_ATTR {
        open = hn::Sub(open, hn::VecFromMask(kPairs, hn::Gt(most(sums[r][v], stage, r, v), floors(r, v))));
      });
      if (hn::AllTrue(kPairs, hn::Eq(open, hn::Zero(kPairs)))) return false;
      if (are_cheaper_alone(open, depth_ - step)) break;
    }

    const auto place = [&](Index r, Index v) { return &tile.strengths[r][v * kLanes<Pair>]; };
    each([&](Index r, Index v) HWY_ATTR { hn::Store(sums[r][v], kPairs, place(r, v)); });
    const auto mark = [&](const auto& value) __attribute__((always_inline)) HWY_ATTR {
      for (Index r = kFirst; r < kEnd; ++r) {
        tile.above[r] = columns_above([&](Index v) HWY_ATTR { return value(hn::Load(kPairs, place(r, v)), r, v); },
                                      [&](Index v) HWY_ATTR { return floors(r, v); });
      }
    };
    if (step < depth_) {
      mark([&](Vector<Pair> sum, Index r, Index v) HWY_ATTR { return most(sum, stage, r, v); });
      finish_alone(row, col, kFirst, step, tile);
    }
    mark([&](Vector<Pair> sum, Index r, Index v) HWY_ATTR {
      hn::Store(strength(sum), kPairs, place(r, v));
      return strength(sum);
    });
    return true;
  }

  // Costs are in vector multiply-adds. A few more stages would close more pairs, so they are the price to beat.
  [[nodiscard]] HWY_INLINE bool are_cheaper_alone(Vector<Pair> open, Index steps_left) const {
    constexpr Index kCostToStart = 20;
    constexpr Index kFewStages = 3;
    constexpr Index kFewestStepsLeft = 64;  // To repay finding the pairs.
    if (steps_left < kFewestStepsLeft) return false;
    const Index pairs = hn::GetLane(hn::SumOfLanes(kPairs, open));
    const Index cost_of_pair = kCostToStart + 2 * steps_left / kLanes<Pair>;
    return pairs * cost_of_pair <=
           kRowsAtOnce<Pair> * kTileVectors * std::min(steps_left, kFewStages * stage_depth_);
  }

  // Completes the sums of the marked pairs, from `first_step` on.
  HWY_NOINLINE void finish_alone(Index row, Index col, Index first, Index first_step, ScreenedTile& tile) const {
    for (Index r = first; r < first + kRowsAtOnce<Pair>; ++r) {
      const Pair* left = &rows_(row + r, 0);
      for (BitWord open = tile.above[r]; open != 0; open &= open - 1) {
        const int c = std::countr_zero(open);
        const Pair* right = &rows_(col + c, 0);
        auto sums = hn::Zero(kPairs);
        for (Index step = first_step; step < depth_; step += kLanes<Pair>)
          sums = MultiplyAddPairs()(hn::Load(kPairs, left + step), hn::Load(kPairs, right + step), sums);
        tile.strengths[r][c] += hn::GetLane(hn::SumOfLanes(kPairs, sums));
      }
    }
  }

  double scale_;
  double unit_;  // Of a sum.
  double error_ = 0;
  Index depth_;
  Index stage_depth_;
  Matrix<Pair> rows_;
  Panels<Pair> panels_;
  Panels<Pair> rests_;  // After each stage, the length of the rest of each row, rounded up.
};

}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
