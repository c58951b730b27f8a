#pragma once

#include <array>
#include <span>
#include <vector>

#include "runtime/runtime.hpp"
#include "stats/groups.hpp"

namespace coexkit {

/// Sums over some pairs of genes, of their correlations in two cohorts.
struct PairSums {
  double pairs = 0;
  std::array<double, 2> correlations{};
  std::array<double, 2> strengths{};  ///< The same, or their absolute values.
  std::array<double, 2> squares{};
  double products = 0;

  PairSums& operator+=(const PairSums& other);

  [[nodiscard]] double mean_strength(std::size_t cohort) const { return strengths[cohort] / pairs; }

  /// The Pearson correlation between the cohorts' correlations; NaN if those of one are all alike.
  [[nodiscard]] double agreement() const;
};

/// The sums over the pairs among the first genes of each list: a row per list, and a column for each of `sizes`.
/// So one shuffled list gives a random set of every size.
///
/// Correlations are made a band at a time: of all genes once, or of each list's if that is less work.
///
/// @param unit_rows  The same genes in each cohort, standardised.
/// @param sizes      Rising. No list is longer than the last, and a shorter one counts as far as it goes.
Matrix<PairSums> sum_pairs(Runtime& runtime, std::array<Matrix<double>, 2> unit_rows,
                           std::span<const std::vector<Index32>> lists, std::span<const Index> sizes,
                           bool absolute);

}  // namespace coexkit
