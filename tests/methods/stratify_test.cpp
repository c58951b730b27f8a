#include <algorithm>
#include <numeric>
#include <set>

#include <coexkit/simulate.hpp>

#include "core/arithmetic.hpp"
#include "stats/agreement.hpp"
#include "stratify/quasi_cliques.hpp"
#include "support/cohorts.hpp"
#include "support/files.hpp"
#include "support/inputs.hpp"
#include "support/reference.hpp"

namespace coexkit::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::HasSubstr;

class Stratify : public testing::Test {
 protected:
  StratifyResult run(const Patients& cohort, const StratifyOptions& options = {}) {
    return stratify(cpu_, cohort.views(), cohort.clinical, {}, options);
  }

  Context cpu_{{.device = Device::cpu}};
};

Matrix<double> plain_weights(const Matrix<double>& values, const LmqcmOptions& options) {
  const Matrix<double> unit = plain_unit_rows(values.view(), options.correlation);
  Matrix<double> w = plain_product(unit.view(), unit.view().transposed());
  for (double& weight : w.values()) weight = options.absolute || options.normalise ? std::abs(weight) : weight;
  std::vector<double> sums;
  for (Index i = 0; i < w.rows(); ++i) sums.push_back(std::accumulate(w.row(i).begin(), w.row(i).end(), -w(i, i)));
  for (Index i = 0; i < w.rows(); ++i) {
    for (Index j = 0; j < w.cols() && options.normalise; ++j) w(i, j) /= std::sqrt(sums[i] * sums[j]);
    w(i, i) = 0;
  }
  return w;
}

Group plain_clique(const Matrix<double>& w, Group members, const LmqcmOptions& options) {
  for (double inner = w(members[0], members[1]);;) {
    std::vector<double> sums(w.rows());
    for (const Index member : members) std::ranges::transform(sums, w.row(member), sums.begin(), std::plus());
    for (const Index member : members) sums[member] = -1;
    const auto best = std::ranges::max_element(sums);
    const auto m = static_cast<double>(members.size());
    if (*best / m < 2 * inner / (m * (m - 1)) * (1 - 1 / (2 * options.lambda * (m + options.t)))) return members;
    members.push_back(best - sums.begin());
    inner += *best;
  }
}

// The bounds that spare most sums must never change a set.
TEST_F(Stratify, QuasiCliquesMatchADenseSearch) {
  Matrix<double> values =
      simulate(cpu_,
               {.genes = 300, .samples = 40, .modules = 6, .module_size = 30, .weakest = 0.3, .scale = Scale::log2})
          .expression.values;
  for (double& value : values.values().first(100 * values.cols())) value = -value;
  for (const LmqcmOptions& options : {LmqcmOptions{Correlation::pearson, false, false, 0.3, 1},
                                      LmqcmOptions{Correlation::pearson, true, false, 0.5, 2},
                                      LmqcmOptions{Correlation::pearson, false, true, 0.4, 1, 0}}) {
    const Matrix<double> w = plain_weights(values, options);
    const auto partner = [&](Index i) { return std::ranges::max_element(w.row(i)) - w.row(i).begin(); };
    std::vector<Index> order = all_indices(w.rows());
    std::ranges::stable_sort(order, std::greater(), [&](Index i) { return w(i, partner(i)); });
    std::vector<Group> expected;
    std::set<Index> taken;
    for (const Index i : order) {
      if (partner(partner(i)) != i || taken.contains(i) || taken.contains(partner(i))) continue;
      if (w(i, partner(i)) < options.gamma * std::ranges::max(w.values())) break;
      expected.push_back(plain_clique(w, {i, partner(i)}, options));
      taken.insert(expected.back().begin(), expected.back().end());
    }
    EXPECT_GT(expected.size(), 6);
    EXPECT_EQ(grow_quasi_cliques(cpu_.runtime(), Matrix(values.view()), options), expected);
  }
}

TEST_F(Stratify, RecoversPlantedSubtypesEveryWay) {
  for (const Index subtypes : {2, 3, 5}) {
    const Patients cohort({.patients = 100, .subtypes = subtypes});
    EXPECT_EQ(run(cohort).groups.labels, cohort.subtypes) << subtypes;
  }
  const Patients cohort({.patients = 90, .shift = 4});
  for (const FuseOptions& options :
       {FuseOptions{.features = Features::eigengenes, .lmqcm = kLooseModules},
        FuseOptions{.features = Features::rows}, FuseOptions{.similarity = {.kernel = Kernel::density}},
        FuseOptions{.similarity = {.joining = Joining::geometric_mean}}}) {
    EXPECT_EQ(run(cohort, {.fuse = options, .groups = 3}).groups.labels, cohort.subtypes);
  }
  EXPECT_THAT(run(cohort, {.stability_runs = 3}).stability, testing::ElementsAre(1, 1, 1));
}

TEST_F(Stratify, NoiseHasNoMolecularStructure) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    Patients noise({.shift = 0, .seed = seed});
    const StratifyResult result = run(noise);
    EXPECT_THAT(result.warnings, Contains(HasSubstr("no molecular structure")));
    EXPECT_THAT(result.groups.labels, Each(1));
    noise.clinical.partitions = {"stage"};
    const StratifyResult clinical = run(noise);
    EXPECT_EQ(clinical.groups.labels, clinical.partitions.at(0).labels);
  }
}

TEST_F(Stratify, GroupsDependOnNeitherOutcomesNorOrder) {
  Patients cohort({.shift = 1.2});
  cohort.clinical.partitions = {"stage"};
  const StratifyResult before = run(cohort);
  std::ranges::rotate(cohort.clinical.outcomes, cohort.clinical.outcomes.begin() + 1);
  const StratifyResult shuffled = run(cohort);
  EXPECT_EQ(shuffled.groups.labels, before.groups.labels);
  EXPECT_NE(shuffled.survival.back().log_rank.chi2, before.survival.back().log_rank.chi2);

  std::ranges::reverse(cohort.matrices[0].samples);
  for (Index gene = 0; gene < 90; ++gene) std::ranges::reverse(cohort.matrices[0].values.row(gene));
  EXPECT_EQ(run(cohort).groups.labels, before.groups.labels);
}

TEST_F(Stratify, SaysWhoIsLeftOutAndImputesMissingLabels) {
  Patients cohort({});
  cohort.matrices[1].samples[3] = "stranger";
  auto& rows = cohort.clinical.table.value().rows;
  rows[4][0] = "absent";
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i][1] = i == 1 ? "" : "s" + std::to_string(cohort.subtypes[i]);
  cohort.clinical.partitions = {"stage"};
  const StratifyResult result = run(cohort);
  std::vector<std::string> reasons;
  for (const auto& [patient, reason] : result.fused.left_out)
    reasons.emplace_back(patient).append(": ").append(reason);
  EXPECT_THAT(reasons, testing::ElementsAre("absent: not in rna", "p003: not in protein",
                                            "p004: not in clinical.tsv", "stranger: not in rna"));
  EXPECT_EQ(result.imputed.at(0).at(1), 2);
  EXPECT_EQ(result.survival.front().log_rank.patients, 57);
  EXPECT_EQ(run(cohort, {.consensus = Consensus::mrcps}).groups.labels, result.groups.labels);
}

TEST_F(Stratify, AFlatProfileIsAPatientLikeAnyOther) {
  Patients cohort({});
  for (Index gene = 0; gene < 90; ++gene) cohort.matrices[1].values(gene, 7) = 0;
  EXPECT_EQ(run(cohort).fused.patients.size(), 60);
}

TEST_F(Stratify, RefusesWhatItCannotDo) {
  Patients cohort({});
  const auto with = [&](const StratifyOptions& options) { return [&, options] { run(cohort, options); }; };
  EXPECT_THAT([&] { run(Patients({.patients = 14})); }, refuses("only 14 patients"));
  EXPECT_THAT(with({.consensus = Consensus::mrcps}), refuses("needs a --partition"));
  EXPECT_THAT(with({.clinical_weight = 2}), refuses("--clinical-weight is 2"));
  EXPECT_THAT(with({.fuse = {.lmqcm = {.gamma = std::nan("")}}}), refuses("--gamma is nan"));
  EXPECT_THAT(with({.fuse = {.similarity = {.neighbours = 60}}}), refuses("from 1 to 59"));
  EXPECT_THAT(with({.fuse = {.features = Features::eigengenes, .lmqcm = {.min_size = 80}}}),
              refuses("no view has the 3 modules"));
  cohort.clinical.partitions = {"days"};
  EXPECT_THAT(with({}), refuses("has 60 levels"));
}

TEST_F(Stratify, RefusesTwoViewsWithOneName) {
  const Patients cohort({});
  std::vector<View> views = cohort.views();
  views.back().name = "rna";
  EXPECT_THAT([&] { (void)fuse(cpu_, views); }, refuses("two views are named 'rna'"));
  EXPECT_THAT([&] { (void)stratify(cpu_, views); }, refuses("two views are named 'rna'"));
}

TEST_F(Stratify, NeighboursMustFitAStabilityRerun) {
  const auto with = [&](Index neighbours) {
    return run(Patients({}), {.fuse = {.similarity = {.neighbours = neighbours}}, .stability_runs = 1});
  };
  EXPECT_GT(with(47).mean_stability(), 0);
  EXPECT_THAT([&] { with(48); }, refuses("under the 48 patients of a rerun"));
}

TEST(Agreement, MatchesWorkedExamples) {
  const std::vector<Index> first{1, 1, 2, 2, 0};
  const std::vector<Index> second{1, 1, 2, 3, 3};
  EXPECT_NEAR(adjusted_rand_index(first, second), 4.0 / 7, 1e-15);
  EXPECT_NEAR(normalised_mutual_information(first, second), std::sqrt(2.0 / 3), 1e-15);
  EXPECT_EQ(normalised_mutual_information(first, std::vector<Index>(5, 1)), 0);
}

}  // namespace
}  // namespace coexkit::test
