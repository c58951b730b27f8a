#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include <coexkit/simulate.hpp>
#include <coexkit/study.hpp>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "support/files.hpp"
#include "support/inputs.hpp"
#include "support/reference.hpp"
#include "support/studies.hpp"
#include "support/targets.hpp"

namespace coexkit::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Genes = std::vector<Index>;

double plain_silhouette(Matrix<double> squares, const std::vector<Index>& labels) {
  for (double& value : squares.values()) value = std::sqrt(value);
  double sum = 0;
  for (const auto [i, own] : std::views::enumerate(labels)) {
    if (std::ranges::count(labels, own) == 1) continue;
    const double within = plain_mean(squares, {i}, labelled(labels, own));
    double outside = 1e300;
    for (Index other = 1; other <= std::ranges::max(labels); ++other) {
      if (other != own) outside = std::min(outside, plain_mean(squares, {i}, labelled(labels, other)));
    }
    sum += (outside - within) / std::max(within, outside);
  }
  return sum / static_cast<double>(labels.size());
}

class Studies : public testing::Test {
 protected:
  static constexpr SimulateOptions kPlan{
      .genes = 160, .samples = 48, .modules = 4, .module_size = 20, .weakest = 0.5, .scale = Scale::log2};

  Studies() {
    for (const auto& [s, name] : std::views::enumerate(cohort_.expression.samples))
      clinical_.rows.push_back({name, s % 2 == 0 ? "drug" : "placebo", s % 5 == 0 ? "" : "north"});
  }

  StudyResult study(const StudyOptions& options, std::span<const GeneSet> sets = {}) {
    return study_modules(cpu_, {cohort_.expression.on(Scale::log2), &clinical_, sets}, options);
  }

  // The module that holds a planted one.
  [[nodiscard]] Index found_as(const StudyResult& result, Index planted) const {
    return std::ranges::max(picked(result.found.module, labelled(cohort_.module, planted)));
  }

  Context cpu_{{.device = Device::cpu}};
  Simulation cohort_ = simulate(cpu_, kPlan);
  TextTable clinical_{"clinical", {"sample", "arm", "site"}, {}};
  StudyOptions contrasted_{.contrast = Contrast{"arm"}, .separation = {.permutations = 199, .random_sets = 39}};
};

TEST_F(Studies, ScoresAndHeatmapFollowTheirDefinitions) {
  for (const auto& [isolated, ward_on] : {std::pair(Isolated::apart, WardOn::rows),
                                          {Isolated::cluster, WardOn::rows},
                                          {Isolated::cluster, WardOn::dissimilarity}}) {
    const StudyResult result =
        study({.modules = {.cutoff = 0.6, .ward_on = ward_on, .isolated = isolated, .clusters = 3}});
    const ModulesResult& found = result.found;
    const StudyScores& scores = result.scores.value();
    const Matrix<double> t = plain_gtom(found.network.edges, 2);
    ASSERT_FALSE(result.units.empty());
    for (const UnitSummary& unit : result.units) {
      EXPECT_NEAR(unit.inner_score, plain_mean(t, unit.genes, unit.genes), 1e-12);
      for (const UnitSummary& other : result.units)
        EXPECT_NEAR(scores.units(unit.number, other.number), plain_mean(t, unit.genes, other.genes), 1e-12);
    }
    EXPECT_NEAR(scores.clusters.overlap(1, 2),
                plain_mean(t, labelled(found.cluster, 1), labelled(found.cluster, 2)), 1e-12);
    EXPECT_NEAR(score_clusters(cpu_, found.network.edges, found.cluster).total, scores.clusters.total, 1e-15);

    ASSERT_EQ(scores.silhouettes.cuts.size(), 9U);
    for (const auto [clusters, width] : scores.silhouettes.cuts)
      EXPECT_NEAR(width,
                  plain_silhouette(plain_squared_distances(t, found.tree.genes, ward_on),
                                   cut_tree(found.tree.tree, clusters)),
                  1e-7);

    const OverlapHeatmap& heatmap = result.sketches.value().heatmap;
    EXPECT_TRUE(std::ranges::is_permutation(heatmap.order, found.tree.genes));
    EXPECT_TRUE(is_near([&](Index i, Index j) { return t(heatmap.order[i], heatmap.order[j]); },
                        heatmap.values.view(), 1e-12));
  }
}

TEST_F(Studies, TotalScoreOfTwoCliquesAndALoneGene) {
  Network network(6);
  for (const auto& [a, b] : {std::pair(0, 1), {0, 2}, {1, 2}, {3, 4}}) network.link(a, b);
  const ClusterScores scores = score_clusters(cpu_, network, Genes{1, 1, 1, 2, 2, 0});
  EXPECT_TRUE(std::isnan(scores.overlap(0, 0)));
  EXPECT_DOUBLE_EQ(scores.total, 3.0 / 6 * 2 / 6 / 3);
  EXPECT_DOUBLE_EQ(scores.size_sd, std::sqrt(2.0 / 3));
  EXPECT_EQ(score_clusters(cpu_, network, Genes(6, 1)).total, 0);
  EXPECT_THAT([&] { (void)score_clusters(cpu_, network, Genes{1, 2}); }, refuses("2 cluster numbers for 6 genes"));
}

TEST_F(Studies, LargeNetworksAreReduced) {
  cohort_ = simulate(cpu_, {.genes = 1300, .samples = 40, .modules = 12, .module_size = 100, .scale = Scale::log2});
  const std::string loner = cohort_.expression.genes[labelled(cohort_.module, 0).front()];
  const StudyResult result = study({.modules = {.cutoff = 0.7}, .marks = {loner}, .silhouette_genes = 300});
  const auto& [heatmap, embedding, network] = result.sketches.value();
  EXPECT_LE(heatmap.bins.size(), 405U);
  const auto genes_of = [&](const HeatmapBin& bin) {
    return Genes(heatmap.order.begin() + bin.begin, heatmap.order.begin() + bin.end);
  };
  const GtomResult t = gtom(cpu_, result.found.network.edges);
  for (const auto& [k, bin] : std::views::enumerate(heatmap.bins)) {
    EXPECT_THAT(picked(result.found.cluster, genes_of(bin)), testing::Each(bin.cluster));
    const Genes others = genes_of(heatmap.bins[k - k % 7]);
    double sum = 0;
    for (const auto [i, j] : std::views::cartesian_product(genes_of(bin), others)) sum += t(i, j);
    EXPECT_NEAR(heatmap.values(k, k - k % 7) * static_cast<double>((bin.end - bin.begin) * std::ssize(others)), sum,
                1e-12);
  }
  EXPECT_EQ(heatmap.branches.back().height, result.found.tree.tree.merges.back().height);

  EXPECT_EQ(network.genes.size(), 1001U);
  EXPECT_THAT(network.genes, Contains(result.marks.at(0).genes.at(0)));
  EXPECT_EQ(network.edges.size(), 5000U);
  for (const SketchEdge& edge : network.edges)
    EXPECT_TRUE(result.found.network.edges.linked(network.genes[edge.source], network.genes[edge.target]));

  const Silhouettes& sampled = result.scores.value().silhouettes;
  EXPECT_EQ(sampled.genes, 300);
  EXPECT_NEAR(sampled.cuts.back().width,
              study({.modules = {.cutoff = 0.7}}).scores.value().silhouettes.cuts.back().width, 0.02);
}

TEST_F(Studies, EmbeddingHoldsItsShareOfTheVariance) {
  const StudyResult result = study({.keep_values = true});
  EXPECT_TRUE(is_near(result.values, cohort_.expression.values.view(), 0));
  const GeneEmbedding& embedding = result.sketches.value().embedding;
  const Matrix<double> gram = plain_product(embedding.places.view().transposed(), embedding.places.view());
  const Genes all = all_indices(kPlan.genes);
  const double total = (kPlan.samples - 1) * kPlan.genes *
                       (1 - plain_mean(plain_correlations(result.values, all, false), all, all, true));
  EXPECT_NEAR(gram(0, 0) / total, embedding.variance_shares[0], 1e-9);
  EXPECT_NEAR(gram(1, 1) / total, embedding.variance_shares[1], 1e-9);
  EXPECT_NEAR(gram(0, 1) / total, 0, 1e-9);
  EXPECT_GT(embedding.variance_shares[0], embedding.variance_shares[1]);
}

TEST_F(Studies, EachSweptSettingIsThatOfASingleRun) {
  const SweepOptions grid{.lowest = 0.55, .highest = 0.62};
  const StudyResult result = study({.modules = {.cutoff = 0.585, .absolute = true}, .sweep = grid});
  const SweepResult& swept = result.sweep.value();
  ASSERT_EQ(swept.settings.size(), 9U * 4);
  for (const SweepSetting& setting : swept.settings) {
    const StudyResult single =
        study({.modules = {.cutoff = setting.cutoff, .absolute = true, .steps = setting.steps}, .sketches = false});
    EXPECT_EQ(setting.edges, single.found.network.edge_count);
    EXPECT_EQ(setting.chance_edges, single.found.chance.value().chosen.chance_edges);
    EXPECT_EQ(setting.isolated, std::ranges::count(single.found.degree, 0));
    EXPECT_EQ(setting.total_score, single.scores.value().clusters.total);
    EXPECT_EQ(setting.size_sd, single.scores.value().clusters.size_sd);
  }
  EXPECT_EQ(result.found.route.cutoff, 0.585);
  EXPECT_EQ(result.steps, swept.settings[swept.chosen.value()].steps);
  EXPECT_EQ(study({.sweep = SweepOptions{0.6, 0.62, 5}}).steps, 5);
}

TEST_F(Studies, NoiseLeavesTheSweepWithoutAChoiceAndTheStudyWhole) {
  cohort_ = simulate(cpu_, {.genes = 80, .samples = 48, .modules = 0, .scale = Scale::log2});
  contrasted_.sweep.emplace();
  const StudyResult result = study(contrasted_);
  EXPECT_FALSE(result.sweep.value().chosen);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("the sweep chose nothing")));
  EXPECT_EQ(result.units.size(), 1U);
  EXPECT_TRUE(result.sketches.value().heatmap.bins.empty());
  EXPECT_TRUE(result.groups.value().units.at(0).separation);
}

TEST_F(Studies, ARaisedModuleShowsInItsLevelAndInTheControl) {
  for (const Index gene : labelled(cohort_.module, 1)) {
    for (Index s = 0; s < kPlan.samples; s += 2) cohort_.expression.values(gene, s) += 3;
  }
  contrasted_.overlay = "site";
  const StudyResult result = study(contrasted_);
  const GroupStudy& groups = result.groups.value();
  EXPECT_THAT(groups.levels, ElementsAre("drug", "placebo"));
  EXPECT_EQ(std::ranges::count(groups.overlay.value().values, ""), 10);
  EXPECT_EQ(groups.q3.genes.size(), 120U);
  ASSERT_EQ(groups.units.size(), result.units.size());
  for (const auto& [unit, contrast] : std::views::zip(result.units, groups.units)) {
    const bool is_raised = unit.number == found_as(result, 1);
    EXPECT_EQ(contrast.level.auc > 0.95 && contrast.level.significant, is_raised) << unit.number;
    EXPECT_EQ(contrast.differential_genes >= 18, is_raised);
  }
  EXPECT_TRUE(std::isnan(groups.differential.separation.value().p));
}

// Of 100 tests at 0.05, more than 11 reject once in 200 times.
TEST_F(Studies, ShuffledGroupsAreCalledNoMoreOftenThanTheLevelAllows) {
  contrasted_.separation = {.permutations = 99, .random_sets = 0};
  contrasted_.scores = contrasted_.sketches = false;
  std::vector<Label> labels = two_groups(12, kPlan.samples).labels;
  int levels = 0;
  int separations = 0;
  for (std::uint64_t seed = 1; seed <= 400; ++seed) {
    seeded(seed).shuffle(labels.data(), kPlan.samples);
    for (const auto [row, label] : std::views::zip(clinical_.rows, labels))
      row[1] = label == kGroupA ? "drug" : "placebo";
    contrasted_.modules.seed = seed;
    const std::vector<UnitContrast> units = study(contrasted_).groups.value().units;
    levels += std::ranges::any_of(units, [](const UnitContrast& unit) { return unit.level.significant; }) ? 1 : 0;
    separations +=
        std::ranges::any_of(units, [](const UnitContrast& unit) { return unit.separation.value().significant; })
            ? 1
            : 0;
  }
  EXPECT_THAT(levels, testing::AllOf(testing::Ge(8), testing::Le(30)));
  EXPECT_THAT(separations, testing::AllOf(testing::Ge(8), testing::Le(30)));
}

TEST_F(Studies, GeneSetsShowExcessAndDeficit) {
  const std::vector<GeneSet> sets{{"planted", picked(cohort_.expression.genes, labelled(cohort_.module, 2))}};
  const StudyResult result = study({.modules = {.cutoff = 0.5}, .marks = {"*15?", "HOX*"}}, sets);
  const UnitEnrichment& enrichment = result.enrichment.value();
  EXPECT_LT(enrichment.excess.lists.at(found_as(result, 2)).overlaps.at(0).q, 1e-15);
  EXPECT_NEAR(enrichment.p_deficit(found_as(result, 2), 0), 1, 1e-12);
  const EnrichedList& rest = enrichment.excess.lists.at(0);
  ASSERT_TRUE(rest.overlaps.at(0).genes.empty());
  double none = 1;
  for (Index k = 0; k < 20; ++k) none *= fraction(kPlan.genes - rest.size - k, kPlan.genes - k);
  EXPECT_NEAR(enrichment.p_deficit(0, 0), none, 1e-10 * none);
  EXPECT_EQ(result.marks.at(0).genes.size(), 10U);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("'HOX*'")));
}

TEST_F(Studies, ThreadsAndDevicesGiveTheSameTests) {
  contrasted_.sweep = SweepOptions{0.6, 0.6};
  contrasted_.modules.clusters = 4;
  contrasted_.separation.random_sets = 5;
  const auto in_full = [&](Context context) {
    const StudyResult result =
        study_modules(context, {cohort_.expression.on(Scale::log2), &clinical_}, contrasted_);
    std::string text = fmt::format("{:.10f}", result.scores.value().clusters.total);
    for (const UnitContrast& unit : result.groups.value().units) {
      const Separation& found = unit.separation.value();
      text +=
          fmt::format(" {} {} {} {} {}", found.best.mean, found.p, found.p_family, found.random_mean, unit.level.p);
    }
    return text;
  };
  const std::string expected = in_full(Context({.device = Device::cpu, .threads = 1}));
  EXPECT_EQ(in_full(Context({.device = Device::cpu, .threads = 5})), expected);
  EXPECT_EQ(in_full(cuda_host_context()), expected);
}

}  // namespace
}  // namespace coexkit::test
