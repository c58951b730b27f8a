// Included once per instruction set, so the guard toggles.
#if defined(COEXKIT_CPU_OVERLAP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef COEXKIT_CPU_OVERLAP_INL
#undef COEXKIT_CPU_OVERLAP_INL
#else
#define COEXKIT_CPU_OVERLAP_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include <coexkit/symmetric_matrix.hpp>

#include "core/backend.hpp"
#include "cpu/bit_runs.hpp"
#include "cpu/tiles-inl.hpp"
#include "cpu/triangle_bands.hpp"
#include "formulas/gtom.hpp"

HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {

/// Expands any tile of the overlap matrix T from bits.
class OverlapTiles {
 public:
  static constexpr Index kCols = kTileCols<double>;
  struct Values {
    HWY_ALIGN std::array<std::array<double, kCols>, kTileRows> rows;
  };

  OverlapTiles(const Workers& workers, const Neighbourhoods& neighbourhoods)
      : edges_(neighbourhoods.edges), reach_(size(), ceil_div(size(), kWordBits)), sizes_(round_up(size(), kCols)) {
    const Buffer<BitWord>& reach = neighbourhoods.reach;
    workers.for_rows(reach_.count(), reach.cols() * kLanes<BitWord>, [&](Index panel) HWY_ATTR {
      reach_.pack(panel, size(), ceil_div(size(), kWordBits), [&](Index gene, Index word) HWY_ATTR {
        sizes_[gene] += std::popcount(reach.row(gene)[word]);
        return reach.row(gene)[word];
      });
    });
  }

  [[nodiscard]] Index size() const { return edges_.rows(); }

  /// The tile whose corner is (row, col); entries beyond the matrix are zero.
  /// @return False if it is all zero; `tile` is then left as it was.
  HWY_INLINE bool expand(Index row, Index col, Values& tile) const {
    const hn::ScalableTag<double> d;
    const hn::RebindToSigned<decltype(d)> di;
    Tile<BitWord> counts;
    const bool shares = multiply_tile(reach_, row, col, CountShared(), counts);
    Values shared;
#pragma GCC unroll 8
    for (Index r = 0; r < kTileRows; ++r) {
#pragma GCC unroll 3
      for (Index v = 0; v < kTileVectors; ++v) {
        hn::Store(hn::ConvertTo(d, hn::BitCast(di, counts[r][v])), d, &shared.rows[r][v * kLanes<double>]);
      }
    }

    const Index rows = std::min(kTileRows, size() - row);
    std::array<BitWord, kTileRows> edges{};
    BitWord any_edge = 0;
    for (Index r = 0; r < rows; ++r) any_edge |= edges[r] = bits_from(edges_, row + r, col, kCols);
    const bool on_diagonal = row >= col && row < col + kCols;
    if (!shares && any_edge == 0 && !on_diagonal) return false;

    for (Index r = 0; r < kTileRows; ++r) {
      const auto overlap = [&](Index c, double edge) HWY_ATTR {
        return formulas::topological_overlap(shared.rows[r][c], edge, sizes_[row + r], sizes_[col + c]);
      };
      for (Index c = 0; c < kCols; ++c) tile.rows[r][c] = overlap(c, 0);
      for (BitWord rest = edges[r]; rest != 0; rest &= rest - 1) {
        tile.rows[r][std::countr_zero(rest)] = overlap(std::countr_zero(rest), 1);
      }
      if (on_diagonal && r < rows) tile.rows[r][row + r - col] = 1;
    }
    return true;
  }

  /// All of `transform(t)`, as a triangle.
  template <class Transform>
  [[nodiscard]] SymmetricMatrix<double> whole(const Workers& workers, const Transform& transform) const {
    SymmetricMatrix<double> result(size());
    for_each_band(workers, size(), [&](Index begin, Index end) HWY_ATTR {
      for (Index row = begin; row < end; row += kTileRows) {
        for (Index col = 0; col < row + kTileRows; col += kCols) {
          Values tile;
          if (!expand(row, col, tile)) tile = {};
          for (Index r = 0; r < std::min(kTileRows, end - row); ++r) {
            store_row(tile, r, row + r + 1 - col, transform, result.lower_row(row + r).data() + col);
          }
        }
      }
    });
    return result;
  }

 private:
  // Most rows are whole, and a loop of fixed length needs no remainder.
  template <class Transform>
  HWY_INLINE static void store_row(const Values& tile, Index r, Index room, const Transform& transform,
                                   double* out) {
    if (room >= kCols) {
      for (Index c = 0; c < kCols; ++c) out[c] = transform(tile.rows[r][c]);
    } else {
      for (Index c = 0; c < room; ++c) out[c] = transform(tile.rows[r][c]);
    }
  }

  const Buffer<BitWord>& edges_;
  Panels<BitWord> reach_;
  std::vector<double> sizes_;
};

}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
