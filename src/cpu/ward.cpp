#include "formulas/ward.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <ranges>
#include <span>
#include <vector>

#include "core/arithmetic.hpp"
#include "cpu/cpu_backend.hpp"
#include "cpu/crew.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/ward.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once per instruction set.
#include <hwy/highway.h>

// The nearest-neighbour chain (Benzecri, 1982), which is O(n^2) whatever the distances.
HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr double kFar = std::numeric_limits<double>::infinity();
constexpr Index kShortestPart = 256;  // Of a column, to be worth another thread.
constexpr Index kBlock = 64;          // Rows are padded to this, and searched this many entries at a time.

// The distances between open clusters. Half of each row of a triangle is a column, at a cache miss per
// entry. So recently used rows are held whole and up to date, and are written back only when evicted:
// most are merged away first. A held row is kFar at itself and at closed clusters.
class Clusters {
 public:
  Clusters(Crew& crew, double* triangle, Index count)
      : crew_(crew),
        triangle_(triangle),
        starts_(std::from_range, all_indices(count) | std::views::transform(triangle_size)),
        open_(all_indices(count)),
        points_(open_),
        sizes_(round_up(count, kBlock), 1),
        floor_(sizes_.size(), 0),
        rows_(kWardCachedRows, std::ssize(sizes_)) {}

  [[nodiscard]] Index open_count() const { return std::ssize(open_); }
  [[nodiscard]] Index last_open() const { return open_.back(); }

  void set_size(Index cluster, Index size) { sizes_[cluster] = static_cast<double>(size); }

  /// Valid until the second call after this one.
  std::span<double> row(Index cluster) { return rows_.row(hold(cluster)).first(width()); }

  /// Merges two clusters into the higher-numbered one, whose column is the shorter.
  Join merge(Index a, Index b) {
    const auto [gone, kept] = std::minmax(a, b);
    const Index gone_line = hold(gone);
    const Index kept_line = hold(kept);
    const double* HWY_RESTRICT from = &rows_(gone_line, 0);
    double* HWY_RESTRICT into = &rows_(kept_line, 0);
    const formulas::WardPair pair{sizes_[gone], sizes_[kept], into[gone]};
    for (Index c = 0; c < width(); ++c) into[c] = pair.distance_to(sizes_[c], from[c], into[c]);

    sizes_[kept] += sizes_[gone];
    floor_[gone] = kFar;
    open_.erase(std::ranges::lower_bound(open_, gone));
    lines_[gone_line] = {};
    lines_[kept_line].changed = true;
    for (Index line = 0; line < kWardCachedRows; ++line) {
      if (!lines_[line].held) continue;
      rows_(line, gone) = kFar;
      rows_(line, kept) = into[lines_[line].cluster];
    }
    return {points_[gone], points_[kept], pair.between};
  }

  /// Closed clusters cost as much as open ones in every pass along a row.
  [[nodiscard]] bool is_worth_packing() const { return 5 * open_count() < 3 * std::ssize(points_); }

  /// Packs the open clusters, in their order, into a smaller triangle, and gives `clusters` their new numbers.
  void pack(std::span<Index> clusters) {
    for (Index line = 0; line < kWardCachedRows; ++line) {
      if (lines_[line].changed) write_back(lines_[line].cluster, &rows_(line, 0));
    }
    lines_ = {};
    for (Index i = 0; i < open_count(); ++i) {
      const double* from = triangle_ + starts_[open_[i]];
      double* to = triangle_ + starts_[i];
      for (Index j = 0; j < i; ++j) to[j] = from[open_[j]];
      sizes_[i] = sizes_[open_[i]];
      points_[i] = points_[open_[i]];
    }
    for (Index& cluster : clusters) cluster = std::ranges::lower_bound(open_, cluster) - open_.begin();
    points_.resize(open_.size());
    sizes_.resize(round_up(open_count(), kBlock));
    std::ranges::fill(floor_, 0);
    std::ranges::iota(open_, 0);
  }

 private:
  struct Line {
    Index cluster = 0;
    Index last_use = 0;
    bool held = false;
    bool changed = false;
  };

  [[nodiscard]] Index width() const { return std::ssize(sizes_); }

  Index hold(Index cluster) {
    auto* line = std::ranges::find_if(lines_, [&](const Line& l) { return l.held && l.cluster == cluster; });
    if (line == lines_.end()) {
      line = std::ranges::min_element(lines_, {}, &Line::last_use);
      double* values = &rows_(line - lines_.data(), 0);
      if (line->changed) write_back(line->cluster, values);
      line->held = false;
      read(cluster, values);
      *line = {.cluster = cluster, .held = true};
    }
    line->last_use = ++clock_;
    return line - lines_.data();
  }

  // Calls `visit(other, entry)` down the column of the open clusters above this one. Each entry is on a page of its
  // own, and a core can look up only so many at once.
  template <class Visit>
  void walk_column(Index cluster, const Visit& visit) const {
    constexpr Index kLookAhead = 32;
    const std::span<const Index> above(std::ranges::upper_bound(open_, cluster), open_.end());
    const Index size = std::ssize(above);
    const Index parts = std::clamp<Index>(size / kShortestPart, 1, crew_.size());
    crew_.share(parts, [&, visit](Index part) {
      const Index* others = above.data();
      const Index* starts = starts_.data();
      double* column = triangle_ + cluster;  // NOLINT(misc-const-correctness): some visits write.
      const Index end = size * (part + 1) / parts;
      // Turning this loop into vectors would drop the prefetch.
#pragma GCC novector
      for (Index k = size * part / parts; k < end; ++k) {
        __builtin_prefetch(column + starts[others[std::min(k + kLookAhead, end - 1)]]);
        visit(others[k], column[starts[others[k]]]);
      }
    });
  }

  void read(Index cluster, double* HWY_RESTRICT values) const {
    std::fill(values + cluster, values + width(), kFar);
    walk_column(cluster, [=](Index other, double entry) { values[other] = entry; });
    const double* stored = triangle_ + triangle_size(cluster);
    for (Index c = 0; c < cluster; ++c) values[c] = formulas::greater(floor_[c], stored[c]);
    for (Index line = 0; line < kWardCachedRows; ++line) {
      if (lines_[line].held) values[lines_[line].cluster] = rows_(line, cluster);
    }
  }

  void write_back(Index cluster, const double* values) {
    std::copy_n(values, cluster, triangle_ + triangle_size(cluster));
    walk_column(cluster, [=](Index other, double& entry) { entry = values[other]; });
  }

  Crew& crew_;
  double* triangle_;
  std::vector<Index> starts_;  // Of each row.
  std::vector<Index> open_;    // Rising.
  std::vector<Index> points_;  // One of each cluster.
  std::vector<double> sizes_;
  std::vector<double> floor_;  // kFar for a closed cluster, else 0.
  Matrix<double> rows_;
  std::array<Line, kWardCachedRows> lines_{};
  Index clock_ = 0;
};

// The last place of the least value: a high cluster's column is short.
Index nearest_in(std::span<const double> row) {
  const hn::ScalableTag<double> d;
  const auto lanes = static_cast<Index>(hn::Lanes(d));
  auto least = hn::Set(d, kFar);
  Index best_block = 0;
  for (Index block = 0; block < std::ssize(row); block += kBlock) {
    auto low = hn::Load(d, &row[block]);
    for (Index c = lanes; c < kBlock; c += lanes) low = hn::Min(low, hn::Load(d, &row[block + c]));
    if (hn::AllFalse(d, hn::Le(low, least))) continue;
    least = hn::MinOfLanes(d, low);
    best_block = block;
  }
  Index place = best_block + kBlock - 1;
  while (row[place] != hn::GetLane(least)) --place;
  return place;
}

std::vector<Join> follow_chains(const Workers& workers, Crew& crew, double* triangle, Index count,
                                Index last_size) {
  Clusters clusters(crew, triangle, count);
  clusters.set_size(count - 1, last_size);
  std::vector<Join> joins;
  std::vector<Index> chain;
  while (clusters.open_count() > 1) {
    if (chain.empty()) chain.push_back(clusters.last_open());
    const Index tip = chain.back();
    const auto row = clusters.row(tip);
    const Index nearest = nearest_in(row);
    // On a tie the chain turns back, so it cannot loop.
    if (chain.size() == 1 || row[nearest] < row[chain.end()[-2]]) {
      chain.push_back(nearest);
      continue;
    }
    joins.push_back(clusters.merge(tip, chain.end()[-2]));
    chain.resize(chain.size() - 2);
    if (clusters.is_worth_packing()) clusters.pack(chain);
    if (joins.size() % 64 == 0) workers.report(fraction(std::ssize(joins), count));
  }
  return joins;
}

}  // namespace
}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coexkit::cpu {

HWY_EXPORT(follow_chains);

std::vector<Join> CpuBackend::ward(SquaredDistances distances, Crowd crowd) {
  if (distances.size < 2) return {};
  const Index last = distances.size - 1;
  for (double& distance : std::span(distances.values.data() + triangle_size(last), last)) {
    distance = formulas::distance_to_crowd(static_cast<double>(crowd.size), crowd.spread, distance);
  }
  // A small triangle stays in cache, where one thread is quicker.
  constexpr Index kPointsPerHelper = 2500;
  std::vector<Join> joins;
  Crew::run(workers_, static_cast<int>(distances.size / kPointsPerHelper), [&](Crew& crew) {
    joins =
        HWY_DYNAMIC_DISPATCH(follow_chains)(workers_, crew, distances.values.data(), distances.size, crowd.size);
  });
  return joins;
}

}  // namespace coexkit::cpu
#endif
