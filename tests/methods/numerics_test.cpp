#include <boost/math/distributions/poisson.hpp>
#include <gmock/gmock.h>

#include <map>

#include <coexkit/simulate.hpp>

#include "formulas/elementary.hpp"
#include "network/linker.hpp"
#include "stats/quantile.hpp"
#include "stats/variates.hpp"
#include "support/inputs.hpp"
#include "support/reference.hpp"

namespace coexkit::test {
namespace {

TEST(Elementary, AgreesWithTheCLibrary) {
  auto random = seeded(1);
  for (int k = 0; k < 20'000; ++k) {
    const double x = (2 * random.uniform() - 1) * (k % 2 == 0 ? 1000 : 2);
    const double power = std::exp2(x);
    ASSERT_NEAR(formulas::exp2(x), power, 1e-15 * power);
    ASSERT_NEAR(formulas::log2(power), std::log2(power), 1e-15 * std::abs(std::log2(power)));
  }
  EXPECT_EQ(formulas::log2(1024), 10);
  EXPECT_EQ(formulas::exp2(-3), 0.125);
  EXPECT_TRUE(std::isnan(formulas::log2(NAN)) && std::isnan(formulas::exp2(NAN)));
}

TEST(Quantile, AgreesWithSorting) {
  auto random = seeded(2);
  for (const std::uint32_t distinct : {1, 3, 100'000}) {
    for (const Index count : {1, 2, 33, 1001}) {
      std::vector<double> values(count);
      for (double& value : values) value = random.below(distinct);
      std::vector<double> sorted = values;
      std::ranges::sort(sorted);
      EXPECT_EQ(median(values), (sorted[(count - 1) / 2] + sorted[count / 2]) / 2);
      EXPECT_EQ(quantile(values, 1), sorted.back());
    }
  }
  std::vector<double> four{4, 1, 3, 2};
  EXPECT_EQ(quantile(four, 0.75), 3.25);
}

// Philox4x32-10 of a zero counter and key, from Random123's known-answer file.
TEST(Random, IsPhilox) {
  formulas::Random random(0, formulas::Stream{}, 0);  // NOLINT(bugprone-invalid-enum-default-initialization)
  for (const std::uint32_t word : {0x6627e8d5U, 0xe169c58dU, 0xbc57ac4cU, 0x9b00dbd8U})
    EXPECT_EQ(random.next(), word);
}

TEST(Random, ShufflesEvenly) {
  auto random = seeded(3);
  std::map<std::array<int, 4>, int> seen;
  for (int k = 0; k < 24'000; ++k) {
    std::array order{0, 1, 2, 3};
    random.shuffle(order.data(), 4);
    ++seen[order];
  }
  ASSERT_EQ(seen.size(), 24U);
  for (const auto& [order, count] : seen) EXPECT_NEAR(count, 1000, 130);
}

TEST(Random, DrawsPoissonCounts) {
  constexpr Index kDraws = 40'000;
  auto random = seeded(4);
  for (const double mean : {0.3, 9.9, 10.0, 400.0, 2048.0}) {
    std::map<double, Index> seen;
    for (Index k = 0; k < kDraws; ++k) ++seen[draw_poissons({&random, 1}, {mean})[0]];
    Index so_far = 0;
    for (const auto& [count, times] : seen) {
      ASSERT_NEAR(static_cast<double>(so_far += times) / kDraws, cdf(boost::math::poisson(mean), count), 0.01)
          << mean;
    }
  }
}

TEST(Simulate, DependsOnTheSeedAlone) {
  Context one({.threads = 1});
  Context three({.threads = 3});
  const Matrix<double> values = simulate(one).expression.values;
  EXPECT_TRUE(is_near(simulate(three).expression.values, values.view(), 0));
  EXPECT_FALSE(is_near(simulate(three, {.seed = 2}).expression.values, values.view(), 0));
}

// From R: t <- qt(0.05 / choose(1000, 2), 148, lower.tail = FALSE); t / sqrt(t^2 + 148).
TEST(SupportRule, IsTheBonferroniCorrelationUpToACap) {
  EXPECT_NEAR(support_cutoff(1000, 150), 0.4091960556803, 1e-10);
  EXPECT_EQ(support_cutoff(1000, 10), 0.7);
}

}  // namespace
}  // namespace coexkit::test
