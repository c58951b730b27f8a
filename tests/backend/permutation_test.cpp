#include <boost/math/distributions/students_t.hpp>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "formulas/t_tail.hpp"
#include "permute/gene_data.hpp"
#include "permute/plan.hpp"
#include "permute/svm_jobs.hpp"
#include "runtime/runtime.hpp"
#include "support/inputs.hpp"
#include "support/reference_tests.hpp"
#include "support/studies.hpp"
#include "support/targets.hpp"

namespace coexkit::test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

class Permutations : public OnEveryTarget {
 protected:
  /// Runs work that gives a list of numbers, and checks that the best instruction set gives the same bits.
  template <class Work>
  auto same_everywhere(const Work& work) {
    const auto on = [&](Context& chosen) { return work(chosen.runtime().backend_for({Task::gene_tests})); };
    auto found = on(context());
    EXPECT_EQ(found, on_the_best_cpu(on));
    return found;
  }

  Workers workers_{1};
};

template <class T>
std::vector<T> listed(const Matrix<T>& matrix) {
  return {matrix.values().begin(), matrix.values().end()};
}

struct OnHost {
  Matrix<Label> labels;
  Matrix<Index32> folds;

  OnHost(Backend& backend, const RelabelPlan& plan, IndexRange range) {
    Relabellings batch = backend.relabel(plan, range);
    labels = backend.download(std::move(batch.labels));
    folds = backend.download(std::move(batch.folds));
  }

  [[nodiscard]] std::string word(Index row) const {
    std::string text;
    for (const Label label : labels.row(row)) text += static_cast<char>('A' + label);
    return text;
  }
};

// Checkpoints hold counts of these relabellings, so they must never change.
TEST_P(Permutations, RelabellingsAreFrozen) {
  Backend& backend = backend_for({Task::gene_tests, 0, 100, {1, 1000}});
  const RelabelPlan plan = plan_relabellings(two_groups(5, 12), 1, Folds{3});
  const OnHost first(backend, plan, {0, 3});
  EXPECT_THAT((std::array{first.word(0), first.word(1), first.word(2)}),
              ElementsAre("ABABABBABABB", "BABBAAABBBBA", "BABABBAABBAB"));
  EXPECT_THAT(first.folds.row(1), ElementsAre(2, 2, 1, 1, 1, 2, 0, 2, 0, 0, 0, 1));
  const Index far = Index{1} << 40;
  EXPECT_EQ(OnHost(backend, plan_relabellings(two_groups(5, 12), 0xFEDC'BA98'7654'3210), {far, far + 1}).word(0),
            "BBBABABBABAA");
}

TEST_P(Permutations, LabelsStayInTheirStrataAndFoldsAreBalanced) {
  Design design = two_groups(15, 37);
  for (Index s = 0; s < 37; ++s) design.strata.push_back(7 - s % 3);
  const OnHost batch(context().runtime().backend_for({Task::gene_tests}), plan_relabellings(design, 5, Folds{}),
                     {0, 70});
  const auto count_a = [&](Index row, const auto& key_of) {
    std::map<Index, int> counts;
    for (Index s = 0; s < 37; ++s) counts[key_of(s)] += batch.labels(row, s) == kGroupA ? 1 : 0;
    return counts;
  };
  std::set<std::string> distinct;
  for (Index row = 0; row < 70; ++row) {
    const auto stratum = [&](Index s) { return design.strata[s]; };
    EXPECT_EQ(count_a(row, stratum), count_a(0, stratum));
    EXPECT_THAT(count_a(row, [&](Index s) { return batch.folds(row, s); }),
                testing::AllOf(testing::SizeIs(5), testing::Each(testing::Pair(testing::_, 3))));
    distinct.insert(batch.word(row));
  }
  EXPECT_EQ(distinct.size(), 70U);
}

TEST_P(Permutations, EnumerationIsCompleteAndLexicographic) {
  RelabelPlan plan = plan_relabellings({{2, 0, 1, 0, 1, 0, 0, 1}, {0, 0, 0, 0, 0, 1, 1, 1}}, 1);
  ASSERT_EQ(enumerate_if_few(plan, 90), 90);
  const OnHost batch(context().runtime().backend_for({Task::gene_tests}), plan, {1, 91});
  EXPECT_EQ(batch.word(0), "AABBCAAB");
  EXPECT_EQ(batch.word(89), "CBBAABAA");
  for (Index row = 1; row < 90; ++row) EXPECT_LT(batch.word(row - 1), batch.word(row));
}

// With a constant gene, one that is constant in each group, one that nearly is, and extreme scales.
Matrix<double> awkward_genes(Index genes, const Design& design) {
  Matrix<double> values = normal_matrix(genes, std::ssize(design.labels), genes);
  for (Index s = 0; s < values.cols(); ++s) {
    values(0, s) = 3;
    values(1, s) = design.labels[s];
    values(2, s) = design.labels[s] + 1e-4 * values(2, s);
    values(3, s) = 1e6 + values(3, s);
    values(4, s) *= 1e-80;
  }
  return values;
}

TEST_P(Permutations, TStatisticsMatchTheirDefinition) {
  for (const auto& [genes, size_a, samples, variance] : {std::tuple{5, 2, 5, Variance::unequal},
                                                         {33, 30, 41, Variance::unequal},
                                                         {70, 100, 261, Variance::unequal},
                                                         {37, 9, 18, Variance::pooled},
                                                         {37, 11, 22, Variance::paired}}) {
    constexpr Index kRows = 11;
    Design design = two_groups(size_a, samples);
    design.paired = variance == Variance::paired;
    for (Index s = 0; design.paired && s < samples; ++s) design.strata.push_back(s / 2);
    const Matrix<double> values = awkward_genes(genes, design);
    const RelabelPlan plan = plan_relabellings(design, 3);
    const TRequest request{size_a, variance, Side::greater, true};
    const std::vector<double> found = same_everywhere([&](Backend& backend) {
      TStatistics tests = backend.t_statistics(upload_panels(workers_, backend, values.view(), design),
                                               backend.relabel(plan, {0, kRows}), request);
      std::vector<double> both = listed(backend.download(std::move(tests.t)));
      both.append_range(backend.download(std::move(tests.df)).values());
      return both;
    });

    const OnHost batch(context().runtime().backend_for({Task::gene_tests}), plan, {0, kRows});
    for (Index k = 0; k < kRows * genes; ++k) {
      const auto [t, df] = reference::t_test(values.row(k % genes), batch.labels.row(k / genes), variance);
      SCOPED_TRACE(testing::Message() << samples << " samples, gene " << k % genes << ", row " << k / genes);
      EXPECT_TRUE(found[k] == t || std::abs(found[k] - t) < 1e-9 * (1 + std::abs(t))) << found[k] << " for " << t;
      EXPECT_TRUE(std::isnan(df) || std::abs(found[kRows * genes + k] - df) < 1e-8 * df);
    }
  }
}

TEST_P(Permutations, ModuleCorrelationsMatchTheirDefinition) {
  constexpr Index kRows = 5;
  const std::vector<Index32> ends{2, 5, 42};
  Matrix<double> columns = normal_matrix(23, 42, 8);
  for (Index s = 0; s < 23; ++s) columns(s, 3) = 0;
  const RelabelPlan plan = plan_relabellings(two_groups(9, 23), 3);
  const std::vector<double> found = same_everywhere([&](Backend& backend) {
    return listed(backend.download(backend.module_correlations({backend.upload(Matrix(columns.view())), ends},
                                                               backend.relabel(plan, {0, kRows}))));
  });
  const OnHost batch(context().runtime().backend_for({Task::gene_tests}), plan, {0, kRows});
  for (Index k = 0; k < kRows * 3; ++k) {
    const IndexRange members{k % 3 == 0 ? 0 : ends[k % 3 - 1], ends[k % 3]};
    EXPECT_NEAR(found[k], reference::correlation_gap(columns, members, batch.labels.row(k / 3)), 1e-12) << k;
  }
}

std::vector<double> propagated(const Network& network, std::span<const double> evidence,
                               const RankRequest& request) {
  const Index genes = network.size();
  Matrix<double> weights(genes, genes, 0.0);
  std::vector<double> degrees(genes);
  for (Index i = 0; i < genes; ++i) {
    network.for_each_neighbour(i, [&](Index j) {
      if (std::min(evidence[i], evidence[j]) > request.least_evidence)
        degrees[i] += weights(i, j) = std::sqrt(evidence[i] + evidence[j]);
    });
  }
  std::vector<double> importance(genes);
  for (Index i = 0; i < genes; ++i) importance[i] = request.rounds == 0 ? std::sqrt(degrees[i]) : evidence[i];
  for (int round = 0; round < request.rounds; ++round) {
    const std::vector<double> before = importance;
    for (Index i = 0; i < genes; ++i) {
      importance[i] = degrees[i] > 0 ? evidence[i] / 2 : 0;
      network.for_each_neighbour(i, [&](Index j) {
        if (weights(i, j) > 0) importance[i] += weights(i, j) / std::sqrt(degrees[i] * degrees[j]) * before[j] / 2;
      });
    }
  }
  return importance;
}

TEST_P(Permutations, RanksMatchTheirDefinition) {
  constexpr Index kGenes = 301;
  const Network network = random_network(kGenes, 0.02, 4);
  std::vector<Index32> starts{0};
  std::vector<Index32> neighbours;
  for (Index gene = 0; gene < kGenes; ++gene) {
    network.for_each_neighbour(gene, [&](Index other) { neighbours.push_back(static_cast<Index32>(other)); });
    starts.push_back(static_cast<Index32>(neighbours.size()));
  }
  Matrix<double> t = normal_matrix(2, kGenes, 1);
  Matrix<double> df(2, kGenes);
  for (Index k = 0; k < 2 * kGenes; ++k) {
    t.values()[k] *= std::pow(3, k % 5 - 1);
    df.values()[k] = 1 + std::pow(1.7, k % 17);
  }
  t(0, 0) = 0;
  t(0, 1) = -kInfinity;

  for (const RankRequest request : {RankRequest{0, 40}, {1.5, 3}, {1.5, 0}}) {
    const std::vector<double> found = same_everywhere([&](Backend& backend) {
      const GeneRanks ranks =
          backend.rank_genes({upload_list(backend, starts), upload_list(backend, neighbours)},
                             {backend.upload(Matrix(t.view())), backend.upload(Matrix(df.view()))}, request);
      std::vector<double> both = listed(ranks.evidence);
      both.append_range(ranks.importance.values());
      return both;
    });
    for (Index k = 0; k < 2 * kGenes; ++k) {
      const double p = cdf(boost::math::students_t(df.values()[k]), -std::abs(t.values()[k]));
      EXPECT_NEAR(found[k], -std::log(std::max(p, 1e-300)), 1e-10) << t.values()[k] << " on " << df.values()[k];
    }
    for (Index row = 0; row < 2; ++row) {
      EXPECT_THAT(std::span(found).subspan((2 + row) * kGenes, kGenes),
                  testing::Pointwise(testing::DoubleNear(1e-10),
                                     propagated(network, std::span(found).subspan(row * kGenes, kGenes), request)));
    }
  }
}

TEST_P(Permutations, SvmDecisionsMatchAPlainSolver) {
  for (const auto& [size_a, samples, folds] : {std::tuple{3, 7, 5}, {12, 33, 11}, {40, 115, 2}}) {
    const Study study({.genes = 6, .size_a = size_a, .samples = samples, .shift = 1});
    const Matrix<double>& z = study.comparison.expression.values;
    const RelabelPlan plan = plan_relabellings(study.comparison.design, 2, Folds{folds});
    SvmJobs jobs;
    for (Index row = 0; row < 2; ++row) jobs.add(row, all_indices(6));
    const std::vector<double> found = same_everywhere([&](Backend& backend) {
      const SvmOutcomes outcomes = backend.score_svm(upload_scaled(backend, z, 1), backend.relabel(plan, {0, 2}),
                                                     {jobs.jobs, jobs.genes, true});
      std::vector<double> all;
      for (Index row = 0; const SvmOutcome& outcome : outcomes.jobs) {
        all.append_range(outcomes.decisions.row(row++));
        all.append_range(std::array{outcome.auc, outcome.loss, static_cast<double>(outcome.capped)});
      }
      return all;
    });

    const OnHost batch(context().runtime().backend_for({Task::gene_tests}), plan, {0, 2});
    for (Index row = 0; row < 2; ++row) {
      const auto own = std::span(found).subspan(row * (samples + 3), samples + 3);
      const auto labels = batch.labels.row(row);
      EXPECT_THAT(
          own.first(samples),
          testing::Pointwise(testing::DoubleNear(1e-4), reference::svm_decisions(z, labels, batch.folds.row(row))));
      double auc = 0;
      double loss = 0;
      for (Index s = 0; s < samples; ++s) {
        const bool is_a = labels[s] == kGroupA;
        loss += std::pow(std::max(0.0, is_a ? 1 - own[s] : 1 + own[s]), 2) / (is_a ? size_a : samples - size_a) / 2;
        for (Index b = 0; b < samples; ++b)
          auc += is_a && labels[b] == kGroupB && own[s] > own[b] ? 1.0 / (size_a * (samples - size_a)) : 0;
      }
      EXPECT_THAT(own.last(3), ElementsAre(testing::DoubleNear(auc, 1e-12), testing::DoubleNear(loss, 1e-12), 0));
    }
  }
}

// A GPU has a solver for each of these sizes, and the last keeps its lists in memory. Far-apart samples fit
// quickly.
TEST_P(Permutations, SvmDecisionsAreTheSameAtEverySize) {
  for (const Index samples : {65, 129, 193, 257, 385, 513}) {
    const Matrix<double> z = normal_matrix(4, samples, 1);
    const RelabelPlan plan = plan_relabellings(two_groups(samples / 2, samples), 1, Folds{2});
    SvmJobs jobs;
    jobs.add(0, all_indices(z.rows()));
    const std::vector<double> decisions = same_everywhere([&](Backend& backend) {
      const SvmOutcomes found = backend.score_svm(upload_scaled(backend, z, 4), backend.relabel(plan, {0, 1}),
                                                  {jobs.jobs, jobs.genes, true});
      return std::vector<double>(found.decisions.values().begin(), found.decisions.values().end());
    });
    EXPECT_EQ(std::ranges::count(decisions, 0), 0);
  }
}

TEST_P(Permutations, IdenticalSamplesGiveAnUninformedSvm) {
  const Matrix<double> flat(1, 20, 0.0);
  const SvmOutcome outcome = cross_validate(context(), two_groups(10, 20), {flat.view(), {{0}}}).sets.at(0);
  EXPECT_EQ(outcome.auc, 0.5);
  EXPECT_NEAR(outcome.loss, 1, 1e-6);
  EXPECT_EQ(outcome.capped, 0);
}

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
