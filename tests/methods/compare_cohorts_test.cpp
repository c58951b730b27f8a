#include <ranges>

#include <coexkit/compare_cohorts.hpp>
#include <coexkit/simulate.hpp>

#include "permute/gene_data.hpp"
#include "runtime/runtime.hpp"
#include "study/pair_sums.hpp"
#include "support/inputs.hpp"
#include "support/reference.hpp"

namespace coexkit::test {
namespace {

TEST(CompareCohorts, PairSumsAreAlikeListByListAndBandByBand) {
  Context cpu({.device = Device::cpu});
  const auto sums_of = [&](Index copies) {
    const auto unit = [&](Index samples, std::uint64_t seed) {
      return unit_rows(cpu.runtime().workers(), normal_matrix(20, samples, seed).view(), all_indices(20));
    };
    std::vector<std::vector<Index32>> lists(copies, {17, 3, 9, 0, 12, 5, 19});
    lists.push_back({8, 2, 4, 11});
    return sum_pairs(cpu.runtime(), {unit(11, 1), unit(14, 2)}, lists, std::vector<Index>{4, 7}, true);
  };
  // Ten lists have more pairs than all the genes do.
  const Matrix<PairSums> few = sums_of(1);
  const Matrix<PairSums> many = sums_of(10);
  for (const auto& [list, same, size, pairs] : {std::array<Index, 4>{0, 0, 0, 6}, {0, 9, 1, 21}, {1, 10, 1, 6}}) {
    EXPECT_EQ(few(list, size).pairs, pairs);
    EXPECT_NEAR(few(list, size).mean_strength(1), many(same, size).mean_strength(1), 1e-14);
    EXPECT_NEAR(few(list, size).agreement(), many(same, size).agreement(), 1e-13);
  }
}

TEST(CompareCohorts, FindsTheModuleThatIsLost) {
  Context cpu({.device = Device::cpu});
  // The genes fill more than one band.
  const SimulateOptions plan{
      .genes = 300, .samples = 200, .modules = 4, .module_size = 20, .weakest = 0.5, .scale = Scale::log2};
  const Simulation whole = simulate(cpu, plan);
  const Matrix<double> first(whole.expression.values.view().corner(300, 120));
  Matrix<double> second({&whole.expression.values(0, 120), 300, 80, 200, 1});
  for (const Index gene : labelled(whole.module, 1)) seeded(gene).shuffle(second.row(gene).data(), 80);
  const std::span genes(whole.expression.genes);
  const CohortComparison result = compare_cohorts(cpu, {first.view(), Scale::log2, genes},
                                                  {second.view().corner(290, 80), Scale::log2, genes.first(290)},
                                                  {.modules = {.cutoff = 0.5, .clusters = 1}, .permutations = 199});
  const ComparedCohort& cohort = result.cohorts[0];
  ASSERT_EQ(cohort.units.size(), 4U);
  EXPECT_EQ(cohort.shared.size(), 290U);
  EXPECT_EQ(result.cohorts[1].units.size(), 3U);
  for (const UnitFate& unit : cohort.units) {
    std::vector<Index> members = labelled(cohort.found.module, unit.number);
    std::erase_if(members, [](Index gene) { return gene >= 290; });
    const std::array r{plain_correlations(first, members, false), plain_correlations(second, members, false)};
    const std::vector<Index> all = all_indices(unit.shared);
    Matrix<double> pairs(2, triangle_size(unit.shared - 1));
    for (const auto [i, j] : std::views::cartesian_product(all, all)) {
      for (Index k = 0; k < 2 && j < i; ++k) pairs(k, triangle_size(i - 1) + j) = r[k](i, j);
    }
    EXPECT_NEAR(unit.own_correlation, plain_mean(r[0], all, all), 1e-12);
    EXPECT_NEAR(unit.density.value, plain_mean(r[1], all, all), 1e-12);
    EXPECT_NEAR(unit.preservation.value, plain_correlations(pairs, {0, 1}, false)(0, 1), 1e-9);

    const bool is_kept = whole.module[members.front()] != 1;
    EXPECT_EQ(unit.density.significant, is_kept);
    EXPECT_EQ(unit.preservation.significant, is_kept);
    EXPECT_EQ(unit.best_match && result.overlaps[*unit.best_match].jaccard > 0.9, is_kept);
  }
  EXPECT_GT(result.adjusted_rand_index, 0.7);
}

}  // namespace
}  // namespace coexkit::test
