#include <algorithm>
#include <map>
#include <set>

#include <coexkit/io/outcomes.hpp>
#include <coexkit/stratify.hpp>

#include "core/lists.hpp"
#include "core/name_index.hpp"
#include "prepare/rows.hpp"
#include "stratify/features.hpp"
#include "stratify/roster.hpp"
#include "support/expected.hpp"

// Real cohorts against R 4.2.2: lmQCM 0.2.4, SNFtool 2.3.1 and survival 3.5-3.
namespace coexkit::test {
namespace {

using testing::ElementsAre;

const std::string kSeqc = "neuroblastoma-seqc";

class ExpectedStratification : public WithRealData {
 protected:
  const Expression& matrix(const std::string& name) {
    return matrices_.try_emplace(name, read(name + ".tsv.gz")).first->second;
  }
  View view(const std::string& name, Scale scale = Scale::log2) { return {name, matrix(name).on(scale)}; }

  static Partition column_of(const TextTable& table, const std::string& column) {
    std::vector<std::string> cells;
    for (const auto& row : table.rows) cells.push_back(row[table.column(column)]);
    return partition_of(column, cells);
  }

  static std::vector<Outcome> overall(const TextTable& table) {
    return io::outcomes_in(table, "os_days", "os_event").rows;
  }

  void expect_modules(const std::string& name, const std::string& file, const LmqcmOptions& options) {
    SCOPED_TRACE(name);
    const Expression& input = matrix(file);
    const std::vector<EigengeneModule> found = lmqcm(cpu_, input.values.view(), options);
    std::vector<std::set<std::string>> wanted;
    for (const Record& record : expected("stratify/lmqcm-modules.tsv.gz", "case", name)) {
      wanted.resize(std::stoi(record.at("module")));
      wanted.back().insert(record.at("gene"));
    }
    ASSERT_EQ(found.size(), wanted.size());
    for (std::size_t k = 0; k < found.size(); ++k)
      EXPECT_THAT(picked(input.genes, found[k].genes), testing::UnorderedElementsAreArray(wanted[k]));
    if (!name.ends_with("paper")) return;
    for (std::size_t i = 0; const Record& record : expected("stratify/eigengenes-" + name + ".tsv.gz")) {
      for (std::size_t k = 0; k < found.size(); ++k)
        EXPECT_NEAR(found[k].eigengene[i], number(record, "M" + std::to_string(k + 1)), 1e-9);
      ++i;
    }
  }

  // Views that are not log2 are logged with no size factors, and no row is dropped.
  void expect_fusion(const std::string& name, const std::vector<View>& views, const SimilarityOptions& options) {
    const Roster roster = join_patients(views, {});
    const NameIndex places(roster.patients);
    const auto expect_entries = [&](const SymmetricMatrix<double>& found, const std::string& column) {
      for (const Record& record : expected("stratify/" + name + ".tsv.gz")) {
        if (record.contains(column))
          expect_close(found(places.find(record.at("a")).value(), places.find(record.at("b")).value()), record,
                       column, 1e-9);
      }
    };
    std::vector<SymmetricMatrix<double>> kernels;
    for (std::size_t k = 0; k < views.size(); ++k) {
      const MatrixView<double> all = views[k].expression.values;
      Matrix<double> values = submatrix(cpu_.runtime().workers(), all, all_indices(all.rows()), roster.columns[k]);
      for (double& x : values.values()) x = views[k].expression.scale == Scale::log2 ? x : std::log2(x + 1);
      kernels.push_back(
          patient_similarity(cpu_, features_of(cpu_.runtime(), values, {}, Features::rows).view(), options));
      expect_entries(kernels.back(), views[k].name.substr(views[k].name.find('/') + 1));
    }
    expect_entries(join_views(cpu_, std::move(kernels), options), "fused");
  }

  StratifyResult run(const std::string& cohort, const std::vector<View>& views, Clinical clinical,
                     const StratifyOptions& options = {}) {
    clinical.outcomes = overall(clinical.table.emplace(table(cohort + "/clinical.tsv")));
    return stratify(cpu_, views, clinical, {}, options);
  }

  static std::vector<Index> sizes_of(const StratifyResult& result) {
    std::vector<Index> sizes(result.groups.levels.size());
    for (const Index label : result.groups.labels) ++sizes.at(label - 1);
    return sizes;
  }

  std::vector<View> acc() {
    return {view("tcga-acc/expression", Scale::linear), view("tcga-acc/mirna", Scale::counts),
            view("tcga-acc/copy-number")};
  }
  std::vector<View> gbm() { return {view("tcga-gbm/expression"), view("tcga-gbm/mirna")}; }

 private:
  std::map<std::string, Expression> matrices_;
};

TEST_F(ExpectedStratification, RowFilters) {
  const Expression& input = matrix("tcga-gbm/expression");
  const Prepared kept = prepare(cpu_, input.on(Scale::log2), {.mean_quantile = 0.2, .variance_quantile = 0.2});
  std::vector<std::string> genes;
  for (const Record& record : expected("stratify/filter-gbm.tsv.gz")) genes.push_back(record.at("gene"));
  EXPECT_EQ(picked(input.genes, kept.preparation.genes), genes);
}

TEST_F(ExpectedStratification, ModulesAndEigengenes) {
  expect_modules("seqc-paper", kSeqc + "/expression", {});
  expect_modules("seqc-package", kSeqc + "/expression",
                 {.correlation = Correlation::pearson, .gamma = 0.55, .lambda = 1});
  expect_modules("gbm-paper", "tcga-gbm/expression", {});
  expect_modules("gbm-absolute", "tcga-gbm/expression", {.absolute = true, .gamma = 0.7});
  expect_modules("gbm-normalised", "tcga-gbm/expression", {.normalise = true, .gamma = 0.3, .lambda = 1});
  expect_modules("gbm-mirna", "tcga-gbm/mirna", {Correlation::pearson, false, false, 0.7, 1, 2, 0.6, 5});
}

TEST_F(ExpectedStratification, Fusion) {
  expect_fusion("snf-gbm", gbm(), {});
  expect_fusion("snf-acc", acc(), {.neighbours = 10, .mu = 0.4, .rounds = 5});
}

TEST_F(ExpectedStratification, LogRank) {
  for (const Record& record : expected("stratify/log-rank.tsv.gz")) {
    const TextTable clinical = table(record.at("data") + "/clinical.tsv");
    const LogRank test = log_rank(
        io::outcomes_in(clinical, record.at("time"), record.at("event")).rows,
        column_of(clinical, record.at("group")),
        record.at("strata") == "NA" ? std::nullopt : std::optional(column_of(clinical, record.at("strata"))));
    EXPECT_EQ(test.patients, number(record, "n"));
    EXPECT_EQ(test.df, number(record, "df"));
    expect_close(test.chi2, record, "chi2", 1e-9);
    expect_close(test.p, record, "p", 1e-9);
  }
}

TEST_F(ExpectedStratification, KaplanMeier) {
  const TextTable clinical = table(kSeqc + "/clinical.tsv");
  const SurvivalResult result = survival(overall(clinical), column_of(clinical, "inss_stage"));
  for (std::size_t g = 0; g < result.curves.size(); ++g) {
    std::vector<SurvivalStep> steps = result.curves[g].steps;
    std::erase_if(steps, [](const SurvivalStep& step) { return step.events == 0; });
    const auto records = expected("stratify/kaplan-meier-seqc.tsv.gz", "inss_stage", result.groups.levels[g]);
    ASSERT_EQ(steps.size(), records.size());
    for (std::size_t k = 0; k < steps.size(); ++k) {
      EXPECT_EQ(steps[k].at_risk, number(records[k], "at_risk"));
      expect_close(steps[k].survival, records[k], "survival", 1e-9);
      expect_close(steps[k].standard_error, records[k], "std_err", 1e-9);
      expect_close(steps[k].low, records[k], "lower", 1e-9);
      expect_close(steps[k].high, records[k], "upper", 1e-9);
    }
  }
}

TEST_F(ExpectedStratification, Cox) {
  const auto expect_fit = [](const std::string& model, const CoxFit& fit) {
    for (std::size_t k = 0; const Record& record : expected("stratify/cox.tsv.gz", "model", model)) {
      const CoxTerm& term = fit.terms.at(k++);
      EXPECT_EQ(fit.patients, number(record, "n"));
      for (const auto& [found, column] : {std::pair{term.coefficient, "coef"},
                                          {term.standard_error, "se"},
                                          {term.p, "p"},
                                          {fit.null_log_likelihood, "loglik_null"},
                                          {fit.log_likelihood, "loglik"},
                                          {fit.concordance, "concordance"}})
        expect_close(found, record, column, 1e-6);
    }
  };
  const TextTable seqc = table(kSeqc + "/clinical.tsv");
  const TextTable acc = table("tcga-acc/clinical.tsv");
  expect_fit("seqc-stage", survival(overall(seqc), column_of(seqc, "inss_stage"), {.reference = "1"}).cox);
  expect_fit("acc-stage", survival(overall(acc), column_of(acc, "pathologic_stage"), {.reference = "stage i"}).cox);

  std::vector<Covariate> covariates;
  for (const char* column : {"high_risk", "mycn_amplified", "age_days"})
    covariates.push_back({column, io::numbers_in(seqc, column)});
  std::vector<Outcome> outcomes = overall(seqc);
  expect_fit("seqc-mixed", cox(outcomes, covariates));
  for (Outcome& outcome : outcomes) outcome.time = std::ceil(outcome.time / 365);
  expect_fit("seqc-tied", cox(outcomes, std::span(covariates).first(2)));
}

// These figures are from a NumPy version of the same method.
TEST_F(ExpectedStratification, DefaultGroups) {
  const std::vector<View> seqc{view(kSeqc + "/expression")};
  const StratifyResult staged = run(kSeqc, seqc, {.partitions = {"inss_stage"}});
  EXPECT_THAT(sizes_of(staged), ElementsAre(121, 78, 78, 64, 53, 41, 41, 22));
  EXPECT_NEAR(staged.added.value().chi2, 58.45, 0.005);
  EXPECT_THAT(sizes_of(run(kSeqc, seqc, {.partitions = {"inss_stage", "high_risk"}})),
              ElementsAre(97, 83, 78, 66, 54, 44, 39, 37));
  const Clinical high_risk{.partitions = {"inss_stage", "mycn_amplified"}, .subset = {{"high_risk", "1"}}};
  EXPECT_THAT(sizes_of(run(kSeqc, seqc, high_risk)), ElementsAre(53, 39, 25, 25, 15, 12, 7));
  EXPECT_THAT(sizes_of(run("tcga-gbm", gbm(), {})), ElementsAre(39, 28, 26, 7));
  const Clinical by_stage{.partitions = {"pathologic_stage"}};
  EXPECT_THAT(sizes_of(run("tcga-acc", acc(), by_stage)), ElementsAre(14, 12, 12, 9, 9, 8, 7, 6));
  EXPECT_NEAR(run("tcga-acc", acc(), by_stage, {.consensus = Consensus::mrcps}).survival.back().log_rank.chi2, 31.2,
              0.05);
}

}  // namespace
}  // namespace coexkit::test
