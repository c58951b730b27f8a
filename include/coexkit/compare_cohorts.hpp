#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <coexkit/context.hpp>
#include <coexkit/expression.hpp>
#include <coexkit/modules.hpp>
#include <coexkit/unit.hpp>

#pragma GCC visibility push(default)
namespace coexkit {

/// Options for compare_cohorts().
struct CompareCohortsOptions {
  /// For both cohorts. Its seed also keys the random sets.
  ModulesOptions modules{};
  /// Default: modules, or clusters if `modules.published`.
  std::optional<Unit> unit{};
  /// Random sets of shared genes that each unit is tested against.
  Index permutations = 999;
  double alpha = 0.05;
};

/// The shared genes that a unit of the first cohort and one of the second have in common.
struct UnitOverlap {
  Index first = 0;  ///< The units' numbers.
  Index second = 0;
  Index genes = 0;
  double row_share = 0;  ///< Of the first's shared genes.
  double jaccard = 0;
  double fold = 0;  ///< `genes`, over what chance would give.
  double p = 0;     ///< Hypergeometric, for an excess.
  double q = 0;     ///< Benjamini and Hochberg's, over all pairs of units.
};

/// A figure of a unit, against the same figure of random sets of as many shared genes.
struct RandomSetTest {
  double value = 0;
  double random_mean = 0;
  double z = 0;  ///< The distance from that mean, in the random sets' standard deviations.
  double p = 0;  ///< (1 + the sets that reach the value) / (1 + all sets).
  double q = 0;  ///< Benjamini and Hochberg's, over the cohort's units.
  bool significant = false;
};

/// What becomes of a unit in the other cohort. With under 4 shared genes, the correlations and tests are NaN.
struct UnitFate {
  Index number = 0;
  Index size = 0;
  Index shared = 0;  ///< Its genes that both cohorts analysed.
  /// The other cohort's unit with the highest Jaccard index, as a place in CohortComparison::overlaps.
  /// Unit 0 is never a match.
  std::optional<Index> best_match;
  double own_correlation = 0;  ///< The mean over its shared pairs, in its own cohort.
  RandomSetTest density;       ///< The same mean in the other cohort: are its genes still correlated?
  /// The Pearson correlation, over those pairs, between the cohorts' r: are the same pairs the strong ones?
  RandomSetTest preservation;
};

struct ComparedCohort {
  ModulesResult found;
  std::vector<Index> shared;    ///< The shared genes as `found` numbers them, in one order for both cohorts.
  std::vector<UnitFate> units;  ///< Unit k is at k - 1.
};

struct CohortComparison {
  Unit unit = Unit::module;
  std::array<ComparedCohort, 2> cohorts;
  /// The cells of the cross-table that have genes, units 0 included; by rising `first`, then `second`.
  std::vector<UnitOverlap> overlaps;
  /// Of the two partitions of the shared genes, in which unit 0 is a group: 1 if equal, about 0 by chance.
  /// NaN if a cohort has none of them in a unit.
  double adjusted_rand_index = 0;
  double alpha = 0;
  std::vector<std::string> warnings;  ///< Those of each cohort's modules included.
};

/// Finds modules in each of two cohorts, and asks whether those of one reappear in the other.
///
/// Genes are matched by name. For d shared genes, n samples in all and a largest unit of k genes, the tests take
/// O(n min(d^2, permutations * k^2) + permutations * k^2) time, and never hold a correlation matrix.
///
/// @throws InvalidArgument if the cohorts share under 4 analysed genes, and as find_modules() does.
/// @throws OutOfMemory if a step exceeds the context's budget.
[[nodiscard]] CohortComparison compare_cohorts(Context& context, const ExpressionView& first,
                                               const ExpressionView& second,
                                               const CompareCohortsOptions& options = {});

}  // namespace coexkit
#pragma GCC visibility pop
