#include <boost/math/distributions/students_t.hpp>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "backend/relabellings.hpp"
#include "formulas/exceedance.hpp"
#include "permute/gene_data.hpp"
#include "support/inputs.hpp"
#include "support/reference_statistics.hpp"
#include "support/studies.hpp"

namespace coexkit::test {
namespace {

using StatisticOperations = OnRelabellings;

template <class T>
std::vector<T> listed(const Matrix<T>& matrix) {
  return {matrix.values().begin(), matrix.values().end()};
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

TEST_P(StatisticOperations, TStatisticsMatchTheirDefinition) {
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
      TStatistics tests = backend.t_statistics(upload_panels(Workers(1), backend, values.view(), design),
                                               backend.relabel(plan, {0, kRows}), request);
      std::vector<double> both = listed(backend.download(std::move(tests.t)));
      both.append_range(backend.download(std::move(tests.df)).values());
      return both;
    });

    const OnHost batch = on_host(plan, {0, kRows});
    for (Index k = 0; k < kRows * genes; ++k) {
      const auto [t, df] = reference::t_test(values.row(k % genes), batch.labels.row(k / genes), variance);
      SCOPED_TRACE(testing::Message() << samples << " samples, gene " << k % genes << ", row " << k / genes);
      EXPECT_TRUE(found[k] == t || std::abs(found[k] - t) < 1e-9 * (1 + std::abs(t))) << found[k] << " for " << t;
      EXPECT_TRUE(std::isnan(df) || std::abs(found[kRows * genes + k] - df) < 1e-8 * df);
    }
  }
}

TEST_P(StatisticOperations, ModuleCorrelationsMatchTheirDefinition) {
  constexpr Index kRows = 5;
  const std::vector<Index32> ends{2, 5, 42};
  Matrix<double> columns = normal_matrix(23, 42, 8);
  for (Index s = 0; s < 23; ++s) columns(s, 3) = 0;
  const RelabelPlan plan = plan_relabellings(two_groups(9, 23), 3);
  const std::vector<double> found = same_everywhere([&](Backend& backend) {
    return listed(backend.download(backend.module_correlations({backend.upload(Matrix(columns.view())), ends},
                                                               backend.relabel(plan, {0, kRows}))));
  });
  const OnHost batch = on_host(plan, {0, kRows});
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

TEST_P(StatisticOperations, RanksMatchTheirDefinition) {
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
  t(0, 1) = -formulas::kInfinity;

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

RUN_ON_EVERY_TARGET(StatisticOperations);

}  // namespace
}  // namespace coexkit::test
