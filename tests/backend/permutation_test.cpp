#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "formulas/exceedance.hpp"
#include "support/inputs.hpp"
#include "support/studies.hpp"
#include "support/targets.hpp"

namespace coexkit::test {
namespace {

using formulas::kInfinity;
using testing::ElementsAreArray;

using Permutations = OnEveryTarget;

TEST_P(Permutations, TalliesMatchPlainCounts) {
  constexpr Index kRows = 21;
  constexpr Index kTests = 700;
  constexpr Index kWanted = 3;
  Matrix<double> statistics = normal_matrix(kRows, kTests + 1, 6);
  for (double& value : statistics.values()) value = std::round(4 * value);
  statistics(2, 5) = statistics(2, 9) = statistics(4, 0) = statistics(5, 698) =
      std::numeric_limits<double>::quiet_NaN();
  statistics(3, 7) = -kInfinity;
  std::vector<Index32> order;
  std::vector<double> thresholds;
  for (Index32 place = 0; place < kTests; ++place) {
    order.push_back(static_cast<Index32>(1 + Index{place} * 3 % kTests));
    thresholds.push_back(std::round(14 - 0.025 * place));
  }
  Backend& backend = backend_for({Task::gene_tests, 0, 0, {kTests, bytes_of<double>(4 * kRows * kTests)}});
  const BatchTally found = backend.tally(backend.upload(Matrix(statistics.view())), {order, thresholds, kWanted});

  std::vector<Draw> draws(kRows, {-kInfinity});
  for (Index place = kTests - 1; place >= 0; --place) {
    std::vector<Index32> reaching;
    for (Index32 row = 0; row < kRows; ++row) {
      const double value = statistics(row, order[place]);
      draws[row].undefined += std::isnan(value) ? 1 : 0;
      draws[row].maximum = std::isnan(value) ? kInfinity : std::max(draws[row].maximum, value);
      if (!(value < thresholds[place])) reaching.push_back(row);
    }
    EXPECT_EQ(found.reached[place], std::ssize(reaching));
    EXPECT_EQ(found.reached_step_down[place],
              std::ranges::count_if(draws, [&](const Draw& draw) { return draw.maximum >= thresholds[place]; }));
    reaching.resize(std::min(std::ssize(reaching), kWanted));
    EXPECT_THAT(found.first_reached.row(place).first(reaching.size()), ElementsAreArray(reaching));
  }
  EXPECT_EQ(found.draws, draws);
}

TEST_P(Permutations, EveryStatisticGivesTheSameResultInAnyBatches) {
  const Study study({.genes = 40, .size_a = 6, .samples = 15, .shift = 1});
  const MatrixView<double> values = study.comparison.expression.values.view();
  const std::vector<std::vector<Index>> sets{{0, 1, 2}, {30, 11}};
  const PermuteOptions options{.permutations = 29, .correction = Correction::max_t, .stop_after = 4};
  for (const Statistic& statistic :
       std::vector<Statistic>{WelchT{values}, SvmScore{values, sets}, ModuleCorrelation{values, sets}}) {
    const auto run = [&](Context& on, std::optional<Index> batch = {}) {
      return in_full(permute(on, study.comparison.design, statistic, options, {.batch = batch}));
    };
    const std::string expected = on_the_best_cpu(run);
    EXPECT_EQ(run(context(GetParam().tight ? std::optional<Index>(20'000) : std::nullopt)), expected);
    EXPECT_EQ(run(context(), 3), expected);
  }
}

TEST_P(Permutations, EgonetGivesTheSameResult) {
  const Study study({.genes = 45, .size_a = 10, .samples = 21, .shift = 2});
  const EgonetOptions options{.search = {.candidates = 2, .grow_to = 3, .max_size = 4},
                              .folds = {2},
                              .permutations = 19,
                              .attract_permutations = 20};
  const auto run = [&](Context& on) {
    return in_full(egonet(on, study.comparison, study.interactions, study.sets, options));
  };
  EXPECT_EQ(run(context(GetParam().tight ? std::optional<Index>(40'000) : std::nullopt)), on_the_best_cpu(run));
}

RUN_ON_EVERY_TARGET(Permutations);

}  // namespace
}  // namespace coexkit::test
