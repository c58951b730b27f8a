#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <cmath>

#include <coexkit/differential.hpp>
#include <coexkit/egonet.hpp>
#include <coexkit/io/read.hpp>

#include "core/lists.hpp"
#include "core/name_index.hpp"
#include "support/expected.hpp"

// Real cohorts against R 4.2.2 (LIBSVM through e1071, multtest) and a NumPy search with scikit-learn's LIBSVM.
namespace coexkit::test {
namespace {

using testing::ElementsAreArray;

std::vector<std::string> genes_of(const Record& record) {
  std::vector<std::string> genes;
  boost::split(genes, record.at("genes"), [](char c) { return c == ','; });
  return genes;
}

class ExpectedComparison : public WithRealData {
 protected:
  std::vector<GeneSet> sets(const std::string& name) {
    return io::read_gene_sets(cpu_, real_data("gene-sets/" + name)).data;
  }

  Comparison seqc_by(const std::string& column) {
    return compare_groups(cpu_, seqc().on(Scale::log2), table("neuroblastoma-seqc/clinical.tsv"),
                          {column, {"1", "0"}});
  }

  Expression leukaemia_probes() { return read("all-leukemia/expression-probes.tsv.gz"); }

  Comparison comparison_of(const std::string& name) {
    if (name == "seqc") return seqc_by("high_risk");
    Contrast contrast{"mol.biol", {"BCR/ABL", "NEG"}};
    for (const Record& record : expected("egonet/folds-" + name + ".tsv"))
      contrast.subset.push_back({"sample", record.at("sample")});
    const std::vector<Probe> probes = io::read_probes(cpu_, real_data("all-leukemia/probes.tsv")).data;
    return compare_groups(cpu_, leukaemia_probes().on(Scale::log2), table("all-leukemia/clinical.tsv"), contrast,
                          {.probes = probes});
  }

  Folds folds_of(const std::string& name, const Comparison& comparison) {
    return {.given = folds_from(table("expected/egonet/folds-" + name + ".tsv"), comparison.expression.samples)};
  }

  // One relabelling can reach this level, and the test is not what is compared.
  EgonetResult search(const Comparison& comparison, EgonetOptions options, std::span<const GeneSet> pathways = {}) {
    options.permutations = options.attract_permutations = 1;
    options.alpha = 0.5;
    return egonet(cpu_, comparison,
                  io::read_interactions(cpu_, real_data("ppi/string-v11.5-high-confidence.tsv.gz")).data, pathways,
                  options);
  }
};

class ExpectedCase : public ExpectedComparison, public testing::WithParamInterface<std::string> {};

TEST_P(ExpectedCase, SvmDecisionsAndScores) {
  const Comparison comparison = comparison_of(GetParam());
  const NameIndex genes(comparison.expression.genes);
  const NameIndex samples(comparison.expression.samples);
  const std::vector<Record> decisions = expected("egonet/svm-decisions.tsv.gz", "case", GetParam());
  for (const Record& set : expected("egonet/svm-scores.tsv", "case", GetParam())) {
    SCOPED_TRACE(set.at("set"));
    const CrossValidation found = cross_validate(cpu_, comparison.design,
                                                 {.values = comparison.expression.values.view(),
                                                  .sets = {genes.find_all(genes_of(set))},
                                                  .folds = folds_of(GetParam(), comparison)});
    EXPECT_NEAR(found.sets[0].loss, number(set, "loss"), 1e-4);
    // Pairs closer than the decision values' tolerance may fall either way.
    EXPECT_NEAR(found.sets[0].auc, number(set, "auc"), number(set, "smallest_gap") > 2e-4 ? 1e-11 : 1e-3);
    for (const Record& record : decisions) {
      if (record.at("set") != set.at("set")) continue;
      EXPECT_NEAR(found.decisions(0, samples.find(record.at("sample")).value_or(-1)), number(record, "decision"),
                  1e-4);
    }
  }
}

TEST_P(ExpectedCase, TwentyModules) {
  const Comparison comparison = comparison_of(GetParam());
  const EgonetResult result = search(comparison, {.folds = folds_of(GetParam(), comparison)});
  ASSERT_EQ(result.modules.size(), 20U);
  for (const EgoModule& module : result.modules) {
    const std::vector<std::string> genes = picked(comparison.expression.genes, module.genes);
    std::vector<Record> records = expected("egonet/search.tsv", "case", GetParam());
    std::erase_if(records, [&](const Record& record) { return record.at("ego") != genes.front(); });
    ASSERT_EQ(records.size(), 1U) << genes.front();
    EXPECT_THAT(genes, ElementsAreArray(genes_of(records[0])));
    EXPECT_NEAR(module.ego_z, number(records[0], "z"), 1e-6);
    EXPECT_NEAR(module.growth.back().loss, number(records[0], "loss"), 1e-4);
    EXPECT_NEAR(module.growth.back().auc, number(records[0], "auc"), 1e-4);
  }
}

INSTANTIATE_TEST_SUITE_P(Of, ExpectedCase, testing::Values("all", "all-small", "seqc"),
                         [](const auto& named) { return boost::erase_all_copy(named.param, "-"); });

TEST_F(ExpectedComparison, NetworkSizes) {
  for (const std::string name : {"all", "seqc"}) {
    const Comparison comparison = comparison_of(name);
    for (const Record& record : expected("egonet/network-sizes.tsv", "case", name)) {
      const EgonetResult result =
          search(comparison, {.search = {.cutoff = number(record, "cutoff"), .max_egos = 1, .candidates = 1}});
      EXPECT_EQ(std::to_string(result.genes.size()), record.at("genes"));
      EXPECT_EQ(std::to_string(result.edges.size()), record.at("edges"));
    }
  }
}

TEST_F(ExpectedComparison, WelchTestsAndPathways) {
  const Comparison comparison = comparison_of("all");
  const std::vector<GeneSet> reactome = sets("ReactomePathways.gmt");
  const EgonetResult result = search(comparison, {.search = {.cutoff = 0, .max_egos = 1}}, reactome);
  std::map<std::string, Record> by_name;
  for (const Record& record : expected("egonet/welch-all.tsv.gz")) by_name[record.at("gene")] = record;
  EXPECT_EQ(by_name.size(), comparison.expression.genes.size());
  for (const NetworkGene& gene : result.genes) {
    const Record& record = by_name.at(comparison.expression.genes[gene.gene]);
    expect_close(gene.t, record, "t", 1e-9);
    expect_close(gene.p, record, "p_one_sided", 1e-9);
  }

  const auto [enrichment, attract] = result.pathways.value_or(EgoPathways{});
  ASSERT_EQ(enrichment.sets.size(), 1621U);
  for (const Record& record : expected("egonet/attract-all.tsv.gz")) by_name[record.at("set")] = record;
  for (std::size_t k = 0; k < attract.size(); ++k) {
    expect_close(attract[k].t, by_name.at(enrichment.sets[k].name), "t", 1e-8);
    expect_close(attract[k].p_published, by_name.at(enrichment.sets[k].name), "p_published", 1e-8);
  }

  const std::vector<GeneSet> module{
      {"abl1", genes_of(expected("egonet/svm-scores.tsv", "set", "abl1_module").at(0))}};
  const Enrichment fisher = enrich(cpu_, module, enrichment.universe, reactome, {5, 100});
  for (const Record& record : expected("egonet/fisher-all.tsv.gz")) by_name[record.at("set")] = record;
  for (const SetOverlap& overlap : fisher.lists.at(0).overlaps) {
    expect_close(overlap.p, by_name.at(fisher.sets[overlap.set].name), "p", 1e-9);
    expect_close(overlap.q, by_name.at(fisher.sets[overlap.set].name), "q", 1e-9);
  }
}

TEST_F(ExpectedComparison, ExactMaxT) {
  const Expression probes = leukaemia_probes();
  const TextTable clinical = table("all-leukemia/clinical.tsv");
  const Comparison all = compare_groups(cpu_, probes.on(Scale::log2), clinical, {"lineage"});
  for (auto [name, wanted] : {std::pair{"6v6", std::array{6, 6}}, {"8v5", {8, 5}}}) {
    Contrast contrast{"lineage"};
    for (std::size_t s = 0; s < all.design.labels.size(); ++s) {
      if (wanted.at(all.design.labels[s])-- > 0) contrast.subset.push_back({"sample", all.expression.samples[s]});
    }
    const Comparison few = compare_groups(cpu_, probes.on(Scale::log2), clinical, contrast);
    const MatrixView<double> values = few.expression.values.view();
    const PermuteResult result = permute(cpu_, few.design, WelchT{values.corner(300, values.cols())});
    for (std::size_t k = 0; const Record& record : expected("egonet/maxt-exact.tsv.gz", "case", name)) {
      const TestResult& test = result.tests.at(k++);
      EXPECT_NEAR(test.statistic, std::abs(number(record, "t")), 1e-9);
      EXPECT_EQ(test.raw.p, number(record, "b_raw") / number(record, "relabellings"));
      EXPECT_EQ(test.p_family, number(record, "b_step_down") / number(record, "relabellings"));
    }
  }
}

TEST_F(ExpectedComparison, DifferentialAndItsEnrichment) {
  const Comparison comparison = seqc_by("mycn_amplified");
  const DifferentialResult result = differential(cpu_, comparison, sets("h.all.v7.0.symbols.gmt"));
  const std::vector<GeneDifference>& genes = result.groups.at(0).genes;
  EXPECT_EQ(std::ranges::count(genes, Call::up, &GeneDifference::call), 851);
  EXPECT_EQ(std::ranges::count(genes, Call::down, &GeneDifference::call), 1271);
  const NameIndex names(comparison.expression.genes);
  for (const Record& record : expected("stratify/differential-seqc.tsv.gz")) {
    const GeneDifference& gene = genes.at(names.find(record.at("gene")).value_or(-1));
    expect_close(gene.t, record, "t", 1e-9);
    expect_close(gene.df, record, "df", 1e-9);
    expect_close(gene.q, record, "q", 1e-9);
  }
  const Enrichment enrichment = result.enrichment.value_or(Enrichment{});
  ASSERT_EQ(enrichment.sets.size(), 46U);
  for (const SetOverlap& overlap : enrichment.lists.at(0).overlaps) {
    expect_close(overlap.q,
                 expected("stratify/enrichment-seqc.tsv.gz", "set", enrichment.sets[overlap.set].name).at(0), "q",
                 1e-9);
  }
}

}  // namespace
}  // namespace coexkit::test
