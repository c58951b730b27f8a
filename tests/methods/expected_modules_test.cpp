#include <numeric>

#include <coexkit/gtom.hpp>
#include <coexkit/modules.hpp>

#include "io/names.hpp"
#include "support/expected.hpp"
#include "support/reference.hpp"
#include "support/targets.hpp"
#include "support/workflow.hpp"

// Real cohorts against screcode 2.2.0, R 4.2.2 and WGCNA 1.72.
namespace coexkit::test {
namespace {

using testing::ElementsAre;

class ExpectedModules : public WithRealData {
 protected:
  Expression seqc_counts() { return read("neuroblastoma-seqc-counts/expression.tsv.gz"); }

  static std::vector<Index> column(const std::vector<Record>& records, const std::string& name) {
    std::vector<Index> values(records.size());
    std::ranges::transform(records, values.begin(),
                           [&](const Record& record) { return std::stol(record.at(name)); });
    return values;
  }

  static void expect_summary(const std::string& name, const RecodeResult& result) {
    const RecodeSummary& summary = result.summary;
    const Record wanted = expected("modules/recode-summary.tsv.gz", "case", name).at(0);
    EXPECT_EQ(std::to_string(summary.essential_dimension), wanted.at("essential_dimension"));
    EXPECT_EQ(static_cast<char>(summary.applicability), wanted.at("applicability").front());

    std::vector<Record> genes = expected("modules/recode-genes.tsv.gz", "case", name);
    ASSERT_EQ(genes.size(), summary.variances.size());
    for (Index i = 0; i < std::ssize(genes); ++i) {
      const double sum = std::reduce(result.values.row(i).begin(), result.values.row(i).end());
      ASSERT_NEAR(sum, number(genes[i], "denoised_sum"), 1e-8 * (1 + sum));
      ASSERT_NEAR(summary.variances[i], number(genes[i], "variance"), 1e-8 * (1 + summary.variances[i]));
      std::ranges::replace(genes[i].at("significance"), '-', '_');
      ASSERT_EQ(io::name_of(summary.significance[i]), genes[i].at("significance"));
    }
  }

  void expect_recode(const std::string& name, MatrixView<double> counts, bool has_matrix) {
    SCOPED_TRACE(name);
    Context gpu = cuda_host_context();
    for (Context* context : {&cpu_, &gpu}) {
      const RecodeResult result = recode(*context, {counts, Scale::counts});
      expect_summary(name, result);
      if (!has_matrix) continue;
      EXPECT_TRUE(is_near(result.values, read("expected/modules/recode-" + name + ".tsv.gz").values.view(), 1e-8));
    }
  }
};

TEST_F(ExpectedModules, RecodeOnBulkCounts) {
  const Expression counts = seqc_counts();
  const MatrixView<double> all = counts.values.view();
  expect_recode("wide", all.corner(300, 40), true);
  expect_recode("tall", all.corner(60, all.cols()), true);
  expect_recode("floor", all.corner(50, 5), true);
  expect_recode("counts", all, false);
}

TEST_F(ExpectedModules, RecodeOnSingleCells) {
  const Matrix<double> cells = read("forms/10x-v3").values;
  expect_recode("sparse", cells.view().corner(cells.rows(), 100), true);
  expect_recode("cells", cells.view(), false);
}

TEST_F(ExpectedModules, CorrelationsEdgesAndOverlapOfEveryPair) {
  const Expression cohort = seqc();
  const auto [values, preparation] = prepare(cpu_, cohort.on(Scale::log2), transcription_factors());
  std::map<std::string, Index> row_of;
  for (const Index gene : preparation.genes) row_of.emplace(cohort.genes[gene], std::ssize(row_of));
  const std::vector<Record> pairs = expected("modules/tf-pairs.tsv.gz");
  ASSERT_EQ(std::ssize(pairs), triangle_size(231));

  const auto expect_column = [&](const std::string& name, const auto& actual) {
    for (const Record& pair : pairs) {
      ASSERT_NEAR(actual(row_of.at(pair.at("source")), row_of.at(pair.at("target"))), number(pair, name), 1e-12)
          << name;
    }
  };
  expect_column("pearson", correlate(cpu_, values.view()));
  expect_column("spearman", correlate(cpu_, values.view(), {Correlation::spearman}));
  const CorrelationNetwork network = correlation_network(cpu_, values.view(), {.cutoff = 0.6});
  expect_column("edge", [&](Index a, Index b) { return network.edges.linked(a, b) ? 1 : 0; });
  for (const int steps : {1, 2, 3, 4})
    expect_column("gtom" + std::to_string(steps), gtom(cpu_, network.edges, {steps}));
}

TEST_F(ExpectedModules, ClustersOfTranscriptionFactors) {
  const Expression cohort = seqc();
  const std::vector<Record> genes = expected("modules/tf-clusters.tsv.gz");
  for (const int steps : {1, 2, 3}) {
    for (const Isolated isolated : {Isolated::apart, Isolated::cluster}) {
      const std::string name = "m" + std::to_string(steps) + "_rows_" + std::string(io::name_of(isolated));
      const ModulesResult result =
          find_modules(cpu_, cohort.on(Scale::log2),
                       {.prepare = transcription_factors(), .cutoff = 0.6, .steps = steps, .isolated = isolated});
      EXPECT_EQ(result.degree, column(genes, "degree"));
      EXPECT_EQ(result.cluster, column(genes, name)) << name;
      EXPECT_NEAR(result.tree.tree.merges.back().height,
                  number(expected("modules/tf-scores.tsv.gz", "case", name).at(0), "top_height"), 1e-9);
    }
  }
}

TEST_F(ExpectedModules, TranscriptionFactorsOnTheHostBuildOfCuda) {
  Context gpu = cuda_host_context();
  EXPECT_TRUE(matches_the_cpu(gpu, seqc().on(Scale::log2), {.prepare = transcription_factors(), .cutoff = 0.6}));
}

TEST_F(ExpectedModules, NeuroblastomaWithDefaults) {
  const ModulesResult result = find_modules(cpu_, seqc().on(Scale::log2));
  EXPECT_EQ(result.route.cutoff, 0.7);
  EXPECT_EQ(result.network.edge_count, 65'351);
  EXPECT_EQ(result.degree, column(expected("modules/seqc-genes.tsv.gz"), "degree"));
  EXPECT_EQ(result.cluster, column(expected("modules/seqc-genes.tsv.gz"), "cluster"));
}

TEST_F(ExpectedModules, NeuroblastomaCountsAndRecodeFindModules) {
  const ModulesOptions denoised{.denoise = Denoise::recode};
  EXPECT_GE(find_modules(cpu_, seqc_counts().on(Scale::counts)).modules.size(), 3U);
  EXPECT_GE(find_modules(cpu_, seqc_counts().on(Scale::counts), denoised).modules.size(), 3U);
  EXPECT_GE(find_modules(cpu_, seqc().on(Scale::log2), denoised).modules.size(), 3U);
}

TEST_F(ExpectedModules, Leukaemia) {
  const ModulesResult result =
      find_modules(cpu_, read("all-leukemia/expression-probes.tsv.gz").on(Scale::log2), {.cutoff = 0.7});
  std::vector<Index> sizes(6);
  for (const Index cluster : result.cluster) ++sizes.at(cluster);
  EXPECT_THAT(sizes, ElementsAre(12'625 - 6717, 2621, 1312, 1214, 853, 717));
}

}  // namespace
}  // namespace coexkit::test
