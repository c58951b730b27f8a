#include "study/link_counts.hpp"

#include <algorithm>
#include <limits>
#include <ranges>
#include <utility>

#include "core/arithmetic.hpp"

namespace coexkit {
namespace {

static_assert(kGroupA == 0 && kGroupB == 1, "Labels are counted by adding them");

constexpr Index kLanes = LinkedPairs::kLanes;
constexpr Index kMostInAByte = 255;
constexpr Index kMostBytesPerPair = 5;  // Its level, and its sample in a list that has room to grow.
using Bytes = std::array<std::uint8_t, kLanes>;

struct LaneCounts {
  Index pairs = 0;
  std::array<std::uint32_t, kLanes> both_in_b{};
  std::array<std::uint32_t, kLanes> either_in_b{};

  [[nodiscard]] LinkCount operator[](Index lane) const {
    return {pairs - either_in_b[lane], either_in_b[lane] - both_in_b[lane], both_in_b[lane]};
  }

  // @param labels  A sample's label in each lane.
  void add(const LinkedPairs::Runs& runs, const std::vector<Bytes>& labels) {
    const std::uint16_t* next = runs.others.data();
    for (auto run = runs.heads.begin(); run != runs.heads.end();) {
      Bytes both{};
      Bytes either{};
      for (Index room = kMostInAByte; run != runs.heads.end() && std::cmp_less_equal(run->length, room);
           room -= run->length, ++run) {
        Bytes in_b{};
        for (const std::uint16_t* end = next + run->length; next != end; ++next) {
          for (Index lane = 0; lane < kLanes; ++lane) in_b[lane] += labels[*next][lane];
        }
        const auto [sample, length] = *run;
        for (Index lane = 0; lane < kLanes; ++lane) {
          const auto if_in_b = static_cast<std::uint8_t>(-labels[sample][lane]);
          both[lane] += in_b[lane] & if_in_b;
          either[lane] += std::max<std::uint8_t>(in_b[lane], length & if_in_b);
        }
      }
      for (Index lane = 0; lane < kLanes; ++lane) {
        both_in_b[lane] += both[lane];
        either_in_b[lane] += either[lane];
      }
    }
    pairs += std::ssize(runs.others);
  }
};

}  // namespace

SeparationPoint Densities::point(double cutoff, const LinkCount& count) const {
  const double between = fraction(count.between, between_);
  return {cutoff, fraction(2 * count.in_a, twice_in_a_) - between, fraction(2 * count.in_b, twice_in_b_) - between,
          fraction(score(count), twice_in_a_ * twice_in_b_)};
}

std::vector<SeparationPoint> separation_curve(const SampleLinks& links, std::span<const Label> labels,
                                              const Densities& densities) {
  // By the cutoffs that a pair reaches, and by how many of its samples are in B.
  std::array<std::array<Index, 3>, kSampleCutoffs + 1> pairs{};
  for (Index i = 0; i < links.size(); ++i) {
    const std::uint8_t* row = links.lower_row(i).data();
    const int own = labels[i];
    for (Index j = 0; j < i; ++j) ++pairs[row[j]][own + labels[j]];
  }
  std::vector<SeparationPoint> curve(kSampleCutoffs);
  LinkCount count;
  for (Index k = kSampleCutoffs - 1; k >= 0; --k) {
    const auto [in_a, between, in_b] = pairs[k + 1];
    count = {count.in_a + in_a, count.between + between, count.in_b + in_b};
    curve[k] = densities.point(sample_cutoff(k), count);
  }
  return curve;
}

LinkedPairs::LinkedPairs(Runtime& runtime, std::span<const SampleLinks> sets, const Densities& densities)
    : memory_(runtime, kMostBytesPerPair * std::ssize(sets) * triangle_size(sets.front().size()),
              "holding the sample networks"),
      densities_(densities),
      pairs_(sets.size()) {
  runtime.workers().for_chunks(std::ssize(sets), 1, [&](Index set, Index /*end*/) {
    const SampleLinks& links = sets[set];
    for (Index i = 0; i < links.size(); ++i) {
      for (Index j = 0; j < i; ++j) {
        if (links(i, j) == 0) continue;
        auto& [heads, others] = pairs_[set][links(i, j) - 1];
        if (heads.empty() || std::cmp_not_equal(heads.back().sample, i) ||
            std::cmp_equal(heads.back().length, kMostInAByte))
          heads.push_back({static_cast<std::uint16_t>(i), 0});
        ++heads.back().length;
        others.push_back(static_cast<std::uint16_t>(j));
      }
    }
  });
}

void LinkedPairs::best_scores(MatrixView<Label> labels, std::span<double> scores) const {
  const Index sets = std::ssize(pairs_);
  std::vector<Bytes> by_sample(labels.cols());
  for (Index first = 0; first < labels.rows(); first += kLanes) {
    const Index lanes = std::min(kLanes, labels.rows() - first);
    for (Index lane = 0; lane < lanes; ++lane) {
      for (Index sample = 0; sample < labels.cols(); ++sample)
        by_sample[sample][lane] = labels(first + lane, sample);
    }
    for (Index set = 0; set < sets; ++set) {
      LaneCounts counts;
      std::array<Index, kLanes> best{};
      best.fill(std::numeric_limits<Index>::min());
      for (const Runs& runs : pairs_[set] | std::views::reverse) {
        counts.add(runs, by_sample);
        for (Index lane = 0; lane < lanes; ++lane)
          best[lane] = std::max(best[lane], densities_.score(counts[lane]));
      }
      for (Index lane = 0; lane < lanes; ++lane)
        scores[(first + lane) * sets + set] = static_cast<double>(best[lane]);
    }
  }
}

}  // namespace coexkit
