#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <mutex>
#include <utility>
#include <vector>

#include "cpu/cpu_backend.hpp"
#include "cpu/triangle_bands.hpp"
#include "formulas/ordered_sum.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/best_partners.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once per instruction set.
#include <hwy/highway.h>

#include "cpu/rounded_rows-inl.hpp"

// Pairs are screened in 16-bit integers, and those that could be a gene's strongest so far are weighed in double.
HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {
namespace {

using formulas::Strongest;

// Each gene's strongest partner so far, and the sum that a pair must be above to rival it.
struct Standings {
  std::vector<Strongest> best;
  std::vector<Pair> floors;
};

class PartnerSearch {
 public:
  PartnerSearch(const Workers& workers, const Buffer<double>& rows, std::span<const double> lengths, bool absolute)
      : rows_(rows),
        absolute_(absolute),
        rounded_(workers, rows, std::max(kShortestScaled, std::ranges::max(lengths))),
        shared_{std::vector<Strongest>(rows.rows()),
                std::vector(round_up(rows.rows(), kCols), std::numeric_limits<Pair>::max())} {
    // Padding and rows of zeros keep a floor that nothing is above.
    for (Index gene = 0; gene < rows.rows(); ++gene) {
      if (lengths[gene] > 0) shared_.floors[gene] = rounded_.floor_of(0);
    }
  }

  /// Each pair of a row in [begin, end) and an earlier one counts for both. Bands may run side by side.
  HWY_NOINLINE void scan(Index begin, Index end) {
    std::unique_lock guard(lock_);
    Standings own = shared_;
    guard.unlock();
    // Genes that are listed together are often alike, so starting at the diagonal raises the floors soonest.
    for (Index col = round_down(end - 1, kCols); col >= 0; col -= kCols) {
      for (Index row = std::max(begin, col); row < end; row += kTileRows) scan_tile(row, col, own);
    }
    guard.lock();
    for (Index gene = 0; gene < end; ++gene) {
      if (own.best[gene].item >= 0) consider(gene, own.best[gene].item, own.best[gene].weight, shared_);
    }
  }

  [[nodiscard]] std::vector<Strongest> result() && { return std::move(shared_.best); }

 private:
  static constexpr Index kCols = kTileCols<Pair>;
  static constexpr double kShortestScaled = 1e-100;

  void consider(Index gene, Index partner, double weight, Standings& standings) const {
    Strongest& best = standings.best[gene];
    best.consider(weight, partner);
    if (best.item == partner) standings.floors[gene] = rounded_.floor_of(best.weight);
  }

  HWY_INLINE void scan_tile(Index row, Index col, Standings& standings) const {
    const hn::ScalableTag<Pair> d;
    const auto floors = [&, own = standings.floors.data()](Index r, Index v) HWY_ATTR {
      return hn::Min(hn::Set(d, own[row + r]), hn::LoadU(d, own + col + v * kLanes<Pair>));
    };
    ScreenedTile tile;
    if (!rounded_.screen(row, col, absolute_, floors, tile)) return;
    for (Index r = 0; r < kTileRows && row + r < rows_.rows(); ++r) {
      if (tile.above[r] != 0) weigh(row + r, col, tile.above[r], tile.strengths[r].data(), standings);
    }
  }

  HWY_NOINLINE void weigh(Index gene, Index first, BitWord lanes, const Pair* strengths,
                          Standings& standings) const {
    for (; lanes != 0; lanes &= lanes - 1) {
      const Index other = first + std::countr_zero(lanes);
      if (other >= gene) return;
      // The floors may have risen since the tile was screened.
      if (strengths[other - first] <= std::min(standings.floors[gene], standings.floors[other])) continue;
      const double dot = formulas::ordered_dot(rows_.row(gene), rows_.row(other), rows_.cols());
      const double weight = absolute_ ? std::abs(dot) : dot;
      for (const auto& [own, partner] : {std::pair(gene, other), std::pair(other, gene)})
        consider(own, partner, weight, standings);
    }
  }

  const Buffer<double>& rows_;
  bool absolute_;
  RoundedRows rounded_;
  std::mutex lock_;
  Standings shared_;
};

std::vector<Strongest> search_partners(const Workers& workers, const Buffer<double>& rows, bool absolute) {
  std::vector<double> lengths(rows.rows());
  workers.for_rows(rows.rows(), rows.cols(), [&](Index gene) HWY_ATTR {
    lengths[gene] = std::sqrt(formulas::ordered_dot(rows.row(gene), rows.row(gene), rows.cols()));
  });
  PartnerSearch search(workers, rows, lengths, absolute);
  for_each_band(workers, rows.rows(), [&](Index begin, Index end) { search.scan(begin, end); });
  return std::move(search).result();
}

}  // namespace
}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coexkit::cpu {

HWY_EXPORT(search_partners);

std::vector<formulas::Strongest> CpuBackend::best_partners(const Buffer<double>& rows, bool absolute) {
  return HWY_DYNAMIC_DISPATCH(search_partners)(workers_, rows, absolute);
}

}  // namespace coexkit::cpu
#endif
