#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "backend/relabellings.hpp"
#include "permute/gene_data.hpp"
#include "permute/svm_jobs.hpp"
#include "support/inputs.hpp"
#include "support/reference_statistics.hpp"
#include "support/studies.hpp"

namespace coexkit::test {
namespace {

using testing::ElementsAre;

using SvmOperations = OnRelabellings;

TEST_P(SvmOperations, SvmDecisionsMatchAPlainSolver) {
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

    const OnHost batch = on_host(plan, {0, 2});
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
TEST_P(SvmOperations, SvmDecisionsAreTheSameAtEverySize) {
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

TEST_P(SvmOperations, IdenticalSamplesGiveAnUninformedSvm) {
  const Matrix<double> flat(1, 20, 0.0);
  const SvmOutcome outcome = cross_validate(context(), two_groups(10, 20), {flat.view(), {{0}}}).sets.at(0);
  EXPECT_EQ(outcome.auc, 0.5);
  EXPECT_NEAR(outcome.loss, 1, 1e-6);
  EXPECT_EQ(outcome.capped, 0);
}

RUN_ON_EVERY_TARGET(SvmOperations);

}  // namespace
}  // namespace coexkit::test
