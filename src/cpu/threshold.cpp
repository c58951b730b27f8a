#include <algorithm>
#include <atomic>
#include <bit>
#include <vector>

#include "cpu/bit_runs.hpp"
#include "cpu/cpu_backend.hpp"
#include "cpu/triangle_bands.hpp"
#include "formulas/correlation.hpp"
#include "formulas/ordered_sum.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/threshold.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once per instruction set.
#include <hwy/highway.h>

#include "cpu/rounded_rows-inl.hpp"

// Pairs are screened in 16-bit integers, and those near a cutoff are decided in double.
HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {
namespace {

class Screen {
 public:
  Screen(const Workers& workers, const Buffer<double>& rows, const ThresholdRequest& request)
      : rows_(rows),
        within_(request.within),
        ladder_{request.cutoffs.data(), static_cast<int>(request.cutoffs.size()), request.absolute},
        rounded_(workers, rows, 1),
        hopeless_(rounded_.floor_of(request.cutoffs.front())),
        certain_(rounded_.ceiling_of(request.cutoffs.back())) {}

  /// Adds each edge below the diagonal in rows [begin, end) to the count of its highest cutoff.
  HWY_NOINLINE void scan(Index begin, Index end, Index* counts, Buffer<BitWord>* edges) const {
    const auto floors = [&](Index /*r*/, Index /*v*/) HWY_ATTR { return hn::Set(kPairs, hopeless_); };
    for (Index col = 0; col < end; col += kCols) {
      for (Index row = std::max(begin, col); row < end; row += kTileRows) {
        ScreenedTile tile;
        if (!rounded_.screen(row, col, ladder_.absolute, floors, tile)) continue;
        for (Index r = 0; r < std::min(kTileRows, end - row); ++r) {
          const BitWord found = decide(row + r, col, tile.above[r], tile.strengths[r].data(), counts);
          if (edges != nullptr) set_bits(edges->row(row + r), col, found);
        }
      }
    }
  }

 private:
  static constexpr hn::ScalableTag<Pair> kPairs{};
  static constexpr Index kCols = kTileCols<Pair>;

  // The `open` pairs (gene, first + lane) of one row of a tile. Returns a bit for each that is an edge.
  HWY_INLINE BitWord decide(Index gene, Index first, BitWord open, const Pair* strengths, Index* counts) const {
    if (gene - first < kCols) open &= (BitWord{1} << (gene - first)) - 1;
    if (within_ != nullptr) open &= bits_from(*within_, gene, first, kCols);

    const BitWord certain =
        columns_above([&](Index v) HWY_ATTR { return hn::Load(kPairs, strengths + v * kLanes<Pair>); },
                      [&](Index /*v*/) HWY_ATTR { return hn::Set(kPairs, certain_); });
    BitWord found = open & certain;
    counts[ladder_.count - 1] += std::popcount(found);
    for (open &= ~found; open != 0; open &= open - 1) {
      const int lane = std::countr_zero(open);
      const double estimate = rounded_.estimate(strengths[lane]);
      int level = ladder_.level_of(estimate - rounded_.error());
      if (ladder_.may_exceed(level, estimate + rounded_.error())) {
        const double r = formulas::ordered_dot(rows_.row(gene), rows_.row(first + lane), rows_.cols());
        level = ladder_.level_of(ladder_.strength(r));
      }
      if (level == 0) continue;
      ++counts[level - 1];
      found |= BitWord{1} << lane;
    }
    return found;
  }

  const Buffer<double>& rows_;
  const Buffer<BitWord>* within_;
  formulas::Ladder ladder_;
  RoundedRows rounded_;
  Pair hopeless_;  // At or under this, a pair reaches no cutoff.
  Pair certain_;   // Above this, it reaches them all.
};

void threshold_lower_triangle(const Workers& workers, const Buffer<double>& rows, const ThresholdRequest& request,
                              Thresholded& result) {
  const Screen screen(workers, rows, request);
  const auto scan_band = [&](Index begin, Index end) {
    if (request.keep_edges) std::fill(result.edges.row(begin), result.edges.row(end), BitWord{0});
    std::vector<Index> counts(request.cutoffs.size());
    screen.scan(begin, end, counts.data(), request.keep_edges ? &result.edges : nullptr);
    for (std::size_t k = 0; k < counts.size(); ++k) std::atomic_ref(result.counts[k]) += counts[k];
  };
  for_each_band(workers, rows.rows(), scan_band, tall_bands(workers, rows.rows()));
}

}  // namespace
}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coexkit::cpu {
namespace {

HWY_EXPORT(threshold_lower_triangle);

// Each task owns the rows that one cache line of columns maps to, so no two write the same word.
void mirror_lower_triangle(const Workers& workers, Buffer<BitWord>& edges) {
  constexpr Index kLineBits = 8 * kWordBits;
  workers.for_chunks(edges.rows(), kLineBits, [&](Index begin, Index end) {
    for (Index i = begin; i < edges.rows(); ++i) {
      for (Index first = begin; first < std::min(end, i); first += kWordBits) {
        for (BitWord word = edges.row(i)[first / kWordBits]; word != 0; word &= word - 1) {
          edges.row(first + std::countr_zero(word))[i / kWordBits] |= BitWord{1} << (i % kWordBits);
        }
      }
    }
  });
}

}  // namespace

Thresholded CpuBackend::threshold(const Buffer<double>& unit_rows, const ThresholdRequest& request) {
  Thresholded result{std::vector<Index>(request.cutoffs.size()), {}};
  if (request.keep_edges) result.edges = allocate<BitWord>(unit_rows.rows(), words_per_row(unit_rows.rows()));
  HWY_DYNAMIC_DISPATCH(threshold_lower_triangle)(workers_, unit_rows, request, result);
  formulas::accumulate_levels(result.counts.data(), static_cast<int>(result.counts.size()));
  mirror_lower_triangle(workers_, result.edges);
  return result;
}

}  // namespace coexkit::cpu
#endif
