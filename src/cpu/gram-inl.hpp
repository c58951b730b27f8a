// Included once per instruction set, so the guard toggles.
#if defined(COEXKIT_CPU_GRAM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef COEXKIT_CPU_GRAM_INL
#undef COEXKIT_CPU_GRAM_INL
#else
#define COEXKIT_CPU_GRAM_INL
#endif

#include <hwy/highway.h>

#include <algorithm>

#include <coexkit/symmetric_matrix.hpp>

#include "cpu/cpu_backend.hpp"
#include "cpu/tiles-inl.hpp"
#include "cpu/triangle_bands.hpp"

// X X' in double. BLAS would serve, but it can neither write a packed triangle nor skip zeros.
HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {

HWY_INLINE void add_gram_tile(const Panels<double>& slab, Index row, Index col, SymmetricMatrix<double>& gram) {
  const hn::ScalableTag<double> d;
  constexpr Index kCols = kTileCols<double>;
  const Index rows = std::min(kTileRows, gram.size() - row);
  const auto out = [&](Index r) { return gram.data() + triangle_size(row + r) + col; };
  for (Index r = 0; r < rows; ++r) {
    for (Index c = 0; c <= kCols; c += 8) __builtin_prefetch(out(r) + std::min(c, kCols - 1), 1);
  }

  Tile<double> sums;
  if (!multiply_tile(slab, row, col, MultiplyAdd(), sums)) return;

  if (rows == kTileRows && col + kCols <= row + 1) {
#pragma GCC unroll 8
    for (Index r = 0; r < kTileRows; ++r) {
#pragma GCC unroll 3
      for (Index v = 0; v < kTileVectors; ++v) {
        double* lanes = out(r) + v * kLanes<double>;
        hn::StoreU(hn::Add(hn::LoadU(d, lanes), sums[r][v]), d, lanes);
      }
    }
    return;
  }
  HWY_ALIGN std::array<double, kTileRows * kCols> stored;
  store_tile<double>(sums, stored.data());
  for (Index r = 0; r < rows; ++r) {
    for (Index c = 0; c < kCols && col + c <= row + r; ++c) out(r)[c] += stored[r * kCols + c];
  }
}

HWY_MAYBE_UNUSED HWY_NOINLINE inline void add_gram_band(const Panels<double>& slab, Index begin, Index end,
                                                        SymmetricMatrix<double>& gram) {
  if (slab.all_zero(begin, end)) return;
  for (Index col = 0; col < end; col += kTileCols<double>) {
    if (slab.all_zero(col, col + kTileCols<double>)) continue;
    for (Index row = std::max(begin, col); row < end; row += kTileRows) add_gram_tile(slab, row, col, gram);
  }
}

/// The Gram matrix of `size` rows of `depth` values, which exist only a slab of columns at a time.
/// `pack(slab, first_row, begin, end)` fills the panels of one tile's width with columns [begin, end).
/// `finish(row, gram)` is called once per row when that row is complete, while it is still in cache.
template <class Pack, class Finish>
SymmetricMatrix<double> gram_by_slabs(const Workers& workers, Index size, Index depth, const Pack& pack,
                                      const Finish& finish) {
  SymmetricMatrix<double> gram(size);
  const Index slabs = std::max<Index>(1, ceil_div(depth, kSlabDepth));
  const Index slab_depth = round_up(ceil_div(depth, slabs), kTileRows);
  Panels<double> slab(size, slab_depth);

  for (Index s = 0; s < slabs; ++s) {
    workers.for_chunks(size, kBandRows, [&](Index begin, Index end) {
      for (Index row = begin; row < end; row += kTileCols<double>) {
        pack(slab, row, s * slab_depth, std::min(depth, (s + 1) * slab_depth));
      }
    });
    const auto add_band = [&](Index begin, Index end) {
      if (s == 0) std::fill(gram.data() + triangle_size(begin), gram.data() + triangle_size(end), 0.0);
      add_gram_band(slab, begin, end, gram);
      if (s < slabs - 1) return;
      for (Index row = begin; row < end; ++row) finish(row, gram);
    };
    for_each_band(workers, size, add_band, {.pass = s, .passes = slabs});
  }
  return gram;
}

}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
