#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <coexkit/separation.hpp>

#include "permute/plan.hpp"
#include "study/sample_networks.hpp"

// How the links of sample networks fall within and between two groups.
namespace coexkit {

struct LinkCount {
  Index in_a = 0;
  Index between = 0;
  Index in_b = 0;
};

/// Turns counts of links into densities.
class Densities {
 public:
  explicit Densities(GroupSizes sizes)
      : twice_in_a_(sizes.a * (sizes.a - 1)),
        twice_in_b_(sizes.b * (sizes.b - 1)),
        between_(sizes.a * sizes.b),
        between_weight_((sizes.a - 1) * (sizes.b - 1)) {}

  /// The mean of the two GTOMdiffs, times a constant that makes it whole. So ties are exact.
  [[nodiscard]] Index score(const LinkCount& count) const {
    return count.in_a * twice_in_b_ + count.in_b * twice_in_a_ - count.between * between_weight_;
  }

  [[nodiscard]] SeparationPoint point(double cutoff, const LinkCount& count) const;

 private:
  Index twice_in_a_;  // Twice the pairs in A.
  Index twice_in_b_;
  Index between_;
  Index between_weight_;
};

/// A point for each cutoff.
std::vector<SeparationPoint> separation_curve(const SampleLinks& links, std::span<const Label> labels,
                                              const Densities& densities);

/// The pairs of samples of several gene sets, laid out to be counted under many labellings at once.
class LinkedPairs {
 public:
  /// So that a sample takes two bytes.
  static constexpr Index kMostSamples = 65'535;

  /// Labellings are counted this many at a time, a byte each, in loops that the compiler turns into vectors.
  static constexpr Index kLanes = 64;

  /// Pairs, in runs that share one sample.
  struct Runs {
    struct Head {
      std::uint16_t sample;
      std::uint8_t length;
    };
    std::vector<Head> heads;
    std::vector<std::uint16_t> others;
  };

  LinkedPairs(Runtime& runtime, std::span<const SampleLinks> sets, const Densities& densities);

  /// For each row of labels, each set's largest score over the cutoffs: a CustomStatistic.
  void best_scores(MatrixView<Label> labels, std::span<double> scores) const;

 private:
  Reservation memory_;
  Densities densities_;
  std::vector<std::array<Runs, kSampleCutoffs>> pairs_;  // By set, and by the last cutoff they reach.
};

}  // namespace coexkit
