#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include <coexkit/compare_cohorts.hpp>
#include <coexkit/simulate.hpp>
#include <coexkit/study.hpp>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "permute/gene_data.hpp"
#include "stats/rank_sum.hpp"
#include "study/pair_sums.hpp"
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

// Plain loops from the definitions.

double plain_mean(const Matrix<double>& values, const Genes& rows, const Genes& cols, bool with_diagonal = false) {
  double sum = 0;
  double count = 0;
  for (const Index i : rows) {
    for (const Index j : cols) {
      if (i == j && !with_diagonal) continue;
      sum += values(i, j);
      ++count;
    }
  }
  return sum / count;
}

template <class Labels>
Genes labelled(const Labels& labels, Index label) {
  Genes found = all_indices(std::ssize(labels));
  std::erase_if(found, [&](Index k) { return labels[k] != label; });
  return found;
}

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

Matrix<double> plain_correlations(const Matrix<double>& values, const Genes& genes, bool of_samples) {
  Matrix<double> rows(std::ssize(genes), values.cols());
  for (const auto [k, gene] : std::views::enumerate(genes))
    std::ranges::copy(values.row(gene), rows.row(k).begin());
  const Matrix<double> unit = of_samples ? plain_unit_rows(rows.view().transposed(), Correlation::spearman)
                                         : plain_unit_rows(rows.view(), Correlation::pearson);
  return plain_product(unit.view(), unit.view().transposed());
}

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

TEST_F(Studies, ExactSeparationTestMatchesPlainEnumeration) {
  const Matrix<double> values = rounded_profiles(40, 9, 1);
  const Design design = two_groups(4, 9);
  const std::vector<Genes> sets{{0, 3, 5, 8, 11}, {std::from_range, std::views::iota(Index{12}, Index{40})}};
  const SeparationResult result = separate_groups(cpu_, values.view(), design, sets, {.random_sets = 0});
  EXPECT_TRUE(result.exact);
  const std::array r{plain_correlations(values, sets[0], true), plain_correlations(values, sets[1], true)};
  std::vector<std::array<double, 2>> null;
  std::vector<Label> labels = design.labels;
  std::ranges::sort(labels);
  for (bool more = true; more; more = std::ranges::next_permutation(labels).found)
    null.push_back({plain_separation(r[0], labels), plain_separation(r[1], labels)});

  for (const auto& [k, found] : std::views::enumerate(result.sets)) {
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

TEST_F(Studies, OnlyThePlantedPatternIsSpecial) {
  Matrix<double> values = rounded_profiles(200, 40, 2);
  const Design design = two_groups(18, 40);
  const std::vector<Genes> sets{all_indices(12), {std::from_range, std::views::iota(Index{50}, Index{80})}};
  for (const auto [gene, sample] : std::views::cartesian_product(sets[0], labelled(design.labels, kGroupA)))
    values(gene, sample) = 12 - values(gene, sample);
  const SeparationResult result = separate_groups(cpu_, values.view(), design, sets, {999, 99});
  EXPECT_EQ(result.sets[0].p_family, 0.001);
  EXPECT_TRUE(result.sets[0].special);
  EXPECT_FALSE(result.sets[1].significant);
  EXPECT_GT(result.sets[1].p_random, 0.05);
  EXPECT_THAT([&] { (void)separate_groups(cpu_, values.view(), design, std::vector{sets[0], sets[0]}); },
              refuses("in two sets"));
}

// The p with ties is that of SciPy's mannwhitneyu.
TEST_F(Studies, RankSumTest) {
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

TEST_F(Studies, PairSumsAreAlikeListByListAndBandByBand) {
  const auto sums_of = [&](Index copies) {
    const auto unit = [&](Index samples, std::uint64_t seed) {
      return unit_rows(cpu_.runtime().workers(), normal_matrix(20, samples, seed).view(), all_indices(20));
    };
    std::vector<std::vector<Index32>> lists(copies, {17, 3, 9, 0, 12, 5, 19});
    lists.push_back({8, 2, 4, 11});
    return sum_pairs(cpu_.runtime(), {unit(11, 1), unit(14, 2)}, lists, std::vector<Index>{4, 7}, true);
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

TEST_F(Studies, CompareFindsTheModuleThatIsLost) {
  SimulateOptions plan = kPlan;
  plan.genes = 300;  // More than one band.
  plan.samples = 200;
  const Simulation whole = simulate(cpu_, plan);
  const Matrix<double> first(whole.expression.values.view().corner(300, 120));
  Matrix<double> second({&whole.expression.values(0, 120), 300, 80, 200, 1});
  for (const Index gene : labelled(whole.module, 1)) seeded(gene).shuffle(second.row(gene).data(), 80);
  const std::span genes(whole.expression.genes);
  const CohortComparison result = compare_cohorts(cpu_, {first.view(), Scale::log2, genes},
                                                  {second.view().corner(290, 80), Scale::log2, genes.first(290)},
                                                  {.modules = {.cutoff = 0.5, .clusters = 1}, .permutations = 199});
  const ComparedCohort& cohort = result.cohorts[0];
  ASSERT_EQ(cohort.units.size(), 4U);
  EXPECT_EQ(cohort.shared.size(), 290U);
  EXPECT_EQ(result.cohorts[1].units.size(), 3U);
  for (const UnitFate& unit : cohort.units) {
    Genes members = labelled(cohort.found.module, unit.number);
    std::erase_if(members, [](Index gene) { return gene >= 290; });
    const std::array r{plain_correlations(first, members, false), plain_correlations(second, members, false)};
    const Genes all = all_indices(unit.shared);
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
