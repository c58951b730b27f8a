#include <algorithm>
#include <ranges>

#include <coexkit/study.hpp>

#include "core/arithmetic.hpp"
#include "stats/rank_sum.hpp"
#include "support/files.hpp"
#include "support/inputs.hpp"
#include "support/reference.hpp"
#include "support/studies.hpp"

namespace coexkit::test {
namespace {

using Genes = std::vector<Index>;

std::vector<SeparationPoint> plain_curve(const Matrix<double>& correlations, const std::vector<Label>& labels) {
  const Genes a = labelled(labels, kGroupA);
  const Genes b = labelled(labels, kGroupB);
  std::vector<SeparationPoint> curve;
  for (Index percent = 50; percent < 100; ++percent) {
    Matrix<double> links(correlations.view());
    for (double& r : links.values()) r = r >= fraction(percent, 100) - 1e-12 ? 1 : 0;
    const double diff_a = plain_mean(links, a, a) - plain_mean(links, a, b);
    const double diff_b = plain_mean(links, b, b) - plain_mean(links, a, b);
    curve.push_back({fraction(percent, 100), diff_a, diff_b, (diff_a + diff_b) / 2});
  }
  return curve;
}

double plain_separation(const Matrix<double>& correlations, const std::vector<Label>& labels) {
  return std::ranges::max(plain_curve(correlations, labels), {}, &SeparationPoint::mean).mean;
}

// Genes have levels of their own, so samples correlate; rounding makes ties.
Matrix<double> rounded_profiles(Index genes, Index samples, std::uint64_t seed) {
  Matrix<double> values = normal_matrix(genes, samples, seed);
  for (Index i = 0; i < genes; ++i) {
    for (double& value : values.row(i)) value = std::round(2 * value + static_cast<double>(i % 13));
  }
  return values;
}

TEST(SeparateGroups, ExactTestMatchesPlainEnumeration) {
  Context cpu({.device = Device::cpu});
  const Matrix<double> values = rounded_profiles(40, 9, 1);
  const Design design = two_groups(4, 9);
  const std::vector<Genes> sets{{0, 3, 5, 8, 11}, {std::from_range, std::views::iota(Index{12}, Index{40})}};
  const SeparationResult result = separate_groups(cpu, values.view(), design, sets, {.random_sets = 0});
  EXPECT_TRUE(result.exact);
  ASSERT_EQ(result.sets.size(), sets.size());
  const std::array r{plain_correlations(values, sets[0], true), plain_correlations(values, sets[1], true)};
  std::vector<std::array<double, 2>> null;
  std::vector<Label> labels = design.labels;
  std::ranges::sort(labels);
  for (bool more = true; more; more = std::ranges::next_permutation(labels).found)
    null.push_back({plain_separation(r[0], labels), plain_separation(r[1], labels)});

  for (const auto& [k, found] : std::views::enumerate(result.sets)) {
    ASSERT_EQ(found.curve.size(), 50U);
    for (const auto& [point, plain] : std::views::zip(found.curve, plain_curve(r[k], design.labels))) {
      EXPECT_EQ(point.cutoff, plain.cutoff);
      EXPECT_NEAR(point.diff_a, plain.diff_a, 1e-12);
      EXPECT_NEAR(point.diff_b, plain.diff_b, 1e-12);
    }
    const double least = plain_separation(r[k], design.labels) - 1e-9;
    EXPECT_EQ(found.p,
              fraction(std::ranges::count_if(null, [&](const auto& draw) { return draw[k] >= least; }), 126));
    EXPECT_EQ(found.p_family, fraction(std::ranges::count_if(
                                           null, [&](const auto& draw) { return std::ranges::max(draw) >= least; }),
                                       126));
    for (Index s = 1; s < 9; ++s) EXPECT_EQ(found.network.linked(0, s), r[k](0, s) >= found.best.cutoff - 1e-12);
  }
}

TEST(SeparateGroups, OnlyThePlantedPatternIsSpecial) {
  Context cpu({.device = Device::cpu});
  Matrix<double> values = rounded_profiles(200, 40, 2);
  const Design design = two_groups(18, 40);
  const std::vector<Genes> sets{all_indices(12), {std::from_range, std::views::iota(Index{50}, Index{80})}};
  for (const auto [gene, sample] : std::views::cartesian_product(sets[0], labelled(design.labels, kGroupA)))
    values(gene, sample) = 12 - values(gene, sample);
  const SeparationResult result = separate_groups(cpu, values.view(), design, sets, {999, 99});
  EXPECT_EQ(result.sets[0].p_family, 0.001);
  EXPECT_TRUE(result.sets[0].special);
  EXPECT_FALSE(result.sets[1].significant);
  EXPECT_GT(result.sets[1].p_random, 0.05);
  EXPECT_THAT([&] { (void)separate_groups(cpu, values.view(), design, std::vector{sets[0], sets[0]}); },
              refuses("in two sets"));
}

// The p with ties is that of SciPy's mannwhitneyu.
TEST(RankSum, MatchesWorkedExamples) {
  const RankSumTest test({{0, 0, 0, 0, 0, 1, 1, 1, 1}});
  const std::vector distinct{1.1, 2.2, 3.3, 4.4, 9.0, 0.1, 0.2, 1.5, 2.5};
  EXPECT_DOUBLE_EQ(test.auc(distinct), 17.0 / 20);
  EXPECT_DOUBLE_EQ(test.p(distinct), 14.0 / 126);
  EXPECT_NEAR(test.p(std::vector{1.0, 2.0, 3.0, 3.0, 9.0, 0.0, 1.0, 1.0, 3.0}), 0.16316530543754282, 1e-12);
  EXPECT_EQ(test.p(std::vector(9, 1.0)), 1);
  // A is higher within each batch, though mostly in the low one.
  EXPECT_EQ(RankSumTest({{0, 0, 1, 0, 1, 1}, {0, 0, 0, 1, 1, 1}}).auc(std::vector{2.0, 3.0, 1.0, 13.0, 11.0, 12.0}),
            1);
  // The sign test: A wins three pairs of three.
  EXPECT_NEAR(
      RankSumTest({{0, 1, 0, 1, 0, 1}, {0, 0, 1, 1, 2, 2}, true}).p(std::vector{2.0, 1.0, 4.0, 3.0, 6.0, 5.0}),
      std::erfc(std::sqrt(2.0 / 3)), 1e-12);
}

}  // namespace
}  // namespace coexkit::test
