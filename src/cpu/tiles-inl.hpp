// Included once per instruction set, so the guard toggles.
#if defined(COEXKIT_CPU_TILES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef COEXKIT_CPU_TILES_INL
#undef COEXKIT_CPU_TILES_INL
#else
#define COEXKIT_CPU_TILES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstdint>

#include <coexkit/matrix.hpp>
#include <coexkit/network.hpp>

#include "core/arithmetic.hpp"
#include "cpu/accumulators-inl.hpp"

// Register tiles for the product of a matrix with its own transpose. The kernel for doubles and for bits skips the
// steps at which either side of a tile is all zero.
HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {

/// A tile is this many rows by this many vectors, which fills the registers with sums.
inline constexpr Index kTileRows = kLanes<double>;
inline constexpr Index kTileVectors = 3;

template <class T>
inline constexpr Index kTileCols = kTileVectors * kLanes<T>;

template <class T>
using Tile = std::array<std::array<Vector<T>, kTileVectors>, kTileRows>;

/// A matrix packed for multiply_tile(). A panel interleaves one vector's worth of rows, so that each step
/// along them is one load. A mask per panel marks its live steps: those with a nonzero value.
template <class T>
class Panels {
 public:
  Panels(Index rows, Index depth)
      : values_(round_up(rows, kTileCols<T>) / kLanes<T>, (depth + 1) * kLanes<T>),  // + 1 avoids cache aliasing
        masks_(values_.rows(), ceil_div(depth, kWordBits), BitWord{0}) {}

  [[nodiscard]] Index count() const { return values_.rows(); }
  [[nodiscard]] Index mask_words() const { return masks_.cols(); }

  [[nodiscard]] const T* values(Index panel) const { return &values_(panel, 0); }
  [[nodiscard]] const BitWord* mask(Index panel) const { return &masks_(panel, 0); }

  /// Makes every step of a panel dead.
  void clear(Index panel) { std::ranges::fill(masks_.row(panel), BitWord{0}); }

  /// A step that is never set must be left unset in all the panels of its tile.
  HWY_INLINE void set(Index panel, Index step, Vector<T> lanes) {
    const hn::ScalableTag<T> d;
    hn::Store(lanes, d, &values_(panel, step * kLanes<T>));
    masks_(panel, step / kWordBits) |= BitWord{!hn::AllTrue(d, hn::Eq(lanes, hn::Zero(d)))} << (step % kWordBits);
  }

  /// Fills a panel with `value(row, step)`, and with zeros from row `rows` on.
  template <class Value>
  HWY_INLINE void pack(Index panel, Index rows, Index depth, const Value& value) {
    clear(panel);
    T* packed = &values_(panel, 0);
    for (Index lane = 0; lane < kLanes<T>; ++lane) {
      const Index row = panel * kLanes<T> + lane;
      for (Index step = 0; step < depth; ++step)
        packed[step * kLanes<T> + lane] = row < rows ? value(row, step) : T{};
    }
    for (Index step = 0; step < depth; ++step)
      set(panel, step, hn::Load(hn::ScalableTag<T>(), packed + step * kLanes<T>));
  }

  /// Are rows [begin, end) all zero? `begin` starts a panel.
  [[nodiscard]] bool all_zero(Index begin, Index end) const {
    const BitWord* first = mask(begin / kLanes<T>);
    return std::all_of(first, first + ceil_div(end - begin, kLanes<T>) * mask_words(),
                       [](BitWord word) { return word == 0; });
  }

 private:
  Matrix<T> values_;
  Matrix<BitWord> masks_;
};

/// A whole tile fills AVX2's 16 registers, and a step in integers needs more to work in.
template <class T>
inline constexpr Index kRowsAtOnce = HWY_TARGET == HWY_AVX2 && std::integral<T> ? kTileRows / 2 : kTileRows;

/// What each step multiplies for the tile whose corner is (row, col).
template <class T>
class TileFactors {
 public:
  TileFactors(const Panels<T>& panels, Index row, Index col)
      : left_(panels.values(row / kLanes<T>) + row % kLanes<T>),
        right_{panels.values(col / kLanes<T>), panels.values(col / kLanes<T> + 1),
               panels.values(col / kLanes<T> + 2)} {}

  [[nodiscard]] HWY_INLINE Vector<T> left(Index step, Index r) const {
    return hn::Set(hn::ScalableTag<T>(), left_[step * kLanes<T> + r]);
  }
  [[nodiscard]] HWY_INLINE Vector<T> right(Index step, Index v) const {
    return hn::Load(hn::ScalableTag<T>(), right_[v] + step * kLanes<T>);
  }

  /// Panels outgrow the first-level cache, and the processor's own prefetch falls behind a line per load.
  HWY_INLINE void prefetch(Index step) const {
    if constexpr (sizeof(Vector<T>) < 64) return;
    __builtin_prefetch(left_ + step * kLanes<T>);
    for (const T* panel : right_) __builtin_prefetch(panel + step * kLanes<T>);
  }

 private:
  const T* left_;
  std::array<const T*, kTileVectors> right_;
};

// Rows [kFirst, kFirst + kRows) of multiply_tile().
template <Index kFirst, Index kRows, class T, class Accumulate>
HWY_INLINE bool multiply_rows(const Panels<T>& panels, Index row, Index col, Accumulate accumulate, Tile<T>& sums) {
  const hn::ScalableTag<T> d;
  const Index left_panel = row / kLanes<T>;
  const Index right_panel = col / kLanes<T>;
  const TileFactors<T> factors(panels, row, col);

#pragma GCC unroll 8
  for (Index r = kFirst; r < kFirst + kRows; ++r) sums[r] = {hn::Zero(d), hn::Zero(d), hn::Zero(d)};

  const auto add_step = [&](Index step) __attribute__((always_inline)) HWY_ATTR {
    const auto first = factors.right(step, 0);
    const auto second = factors.right(step, 1);
    const auto third = factors.right(step, 2);
#pragma GCC unroll 8
    for (Index r = kFirst; r < kFirst + kRows; ++r) {
      const auto repeated = factors.left(step, r);
      sums[r][0] = accumulate(repeated, first, sums[r][0]);
      sums[r][1] = accumulate(repeated, second, sums[r][1]);
      sums[r][2] = accumulate(repeated, third, sums[r][2]);
    }
  };

  constexpr Index kStepsAhead = 8;
  BitWord any = 0;
  for (Index word = 0; word < panels.mask_words(); ++word) {
    BitWord live =
        panels.mask(left_panel)[word] &
        (panels.mask(right_panel)[word] | panels.mask(right_panel + 1)[word] | panels.mask(right_panel + 2)[word]);
    any |= live;
    // Most words are full, and need no search for the next step.
    if ((live & (live + 1)) == 0) {
      const Index end = word * kWordBits + std::popcount(live);
      for (Index step = word * kWordBits; step < end; ++step) {
        factors.prefetch(step + kStepsAhead);
        add_step(step);
      }
      continue;
    }
    for (; live != 0; live &= live - 1) add_step(word * kWordBits + std::countr_zero(live));
  }
  return any != 0;
}

/// Sums `accumulate(left, right, sum)` over the depth, for the tile whose corner is (row, col).
/// Steps are taken in order, so a sum's rounding does not depend on tiling or threads.
/// @return False if no step was live; `sums` is then zero.
template <class T, class Accumulate>
HWY_INLINE bool multiply_tile(const Panels<T>& panels, Index row, Index col, Accumulate accumulate, Tile<T>& sums) {
  constexpr Index kRows = kRowsAtOnce<T>;
  if constexpr (kRows < kTileRows) multiply_rows<kRows, kRows>(panels, row, col, accumulate, sums);
  return multiply_rows<0, kRows>(panels, row, col, accumulate, sums);
}

/// Stores a tile row after row, for code that picks entries at run time.
template <class T>
HWY_INLINE void store_tile(const Tile<T>& tile, T* aligned) {
#pragma GCC unroll 8
  for (Index r = 0; r < kTileRows; ++r) {
#pragma GCC unroll 3
    for (Index v = 0; v < kTileVectors; ++v) {
      hn::Store(tile[r][v], hn::ScalableTag<T>(), aligned + r * kTileCols<T> + v * kLanes<T>);
    }
  }
}

}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
