#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <coexkit/io/write.hpp>

#include "cli/shell.hpp"
#include "support/cohorts.hpp"

namespace coexkit::test {
namespace {

using testing::HasSubstr;

class PatientCommands : public InShell {
 protected:
  void SetUp() override {
    Context cpu({.device = Device::cpu});
    for (const View& view : cohort_.views()) {
      const ExpressionView& matrix = view.expression;
      io::write_matrix(cpu, here_ / (view.name + ".tsv"), matrix.values, matrix.genes, matrix.samples);
    }
    std::string text = "sample\tstage\tdays\tdead\n";
    for (const auto& row : cohort_.clinical.table.value().rows) text += fmt::format("{}\n", fmt::join(row, "\t"));
    here_.write("clinical.tsv", text);
    here_.write("sets.gmt", "first\t\tg0\tg1\tg2\tg3\tg4\tg5\tg6\tg7\tg8\tg9\tg10\n");
  }

  static constexpr const char* kStratify =
      "coexkit stratify rna.tsv protein.tsv --scale log2 --clinical clinical.tsv ";

  Patients cohort_{{.patients = 90, .shift = 4}};
};

TEST_F(PatientCommands, StratifyWritesGroupsAndWhatLiesBehindThem) {
  succeed(kStratify + std::string("--time days --event dead --gene-sets sets.gmt --stability 2 --out run "
                                  "--correlation pearson --lambda 1"));
  const std::vector<Record> patients = records_of(here_ / "run/patients.tsv");
  ASSERT_EQ(patients.size(), 90);
  for (std::size_t i = 0; i < patients.size(); ++i)
    EXPECT_EQ(patients[i].at("group"), std::to_string(cohort_.subtypes[i]));
  EXPECT_EQ(records_of(here_ / "run/modules.tsv").back().at("view"), "protein");
  EXPECT_EQ(records_of(here_ / "run/differential.tsv").front().at("call"), "up");
  EXPECT_THAT(text_of(here_ / "run/enrichment.tsv"), HasSubstr("rna\t1 up\t15\tfirst\t11\t11\t"));
  const nlohmann::json results = summary_in("run").at("results");
  EXPECT_LT(results.at("survival").at("consensus").at("log_rank").at("p"), 1e-4);
  EXPECT_EQ(results.at("stability").at("mean"), 1);

  succeed(kStratify + std::string("--subset group=1,group=3 --subset-from run/patients.tsv --out within"));
  EXPECT_EQ(summary_in("within").at("results").at("group_sizes"), nlohmann::json({30, 30}));
}

TEST_F(PatientCommands, StepsRunAlone) {
  succeed(R"(coexkit lmqcm rna.tsv --scale log2 --correlation pearson --lambda 1 --out lmqcm
             coexkit fuse rna.tsv protein.tsv --scale log2,log2 --out fuse
             coexkit survival clinical.tsv --group stage --time days --event dead --permutations 500 --out survival
             coexkit permute rna.tsv --scale log2 --clinical clinical.tsv --group stage --statistic log-rank \
               --time days --event dead --permutations 500 --out permute)");
  EXPECT_EQ(records_of(here_ / "lmqcm/eigengenes.tsv").size(), 3);
  EXPECT_EQ(records_of(here_ / "fuse/similarity.tsv").at(5).at("p005"), "0.5");
  const nlohmann::json test = summary_in("survival").at("log_rank");
  const Record permuted = records_of(here_ / "permute/tests.tsv").at(0);
  EXPECT_EQ(test.at("df"), 1);
  EXPECT_EQ(test.at("chi2"), std::stod(permuted.at("statistic")));
  EXPECT_EQ(test.at("p_permuted"), std::stod(permuted.at("p")));
}

TEST_F(PatientCommands, EachViewHasANameOfItsOwn) {
  succeed(R"(mkdir cells.v2 a b
             for k in {2..91}; do cut -f 1,$k rna.tsv >cells.v2/$(head -1 rna.tsv | cut -f $k).txt; done
             for copy in a/x b/x b; do cp protein.tsv $copy.tsv; done
             coexkit stratify cells.v2/ a/x.tsv b/x.tsv b.tsv --scale log2 --out run)");
  const nlohmann::json views = summary_in("run").at("results").at("views");
  std::vector<std::string> names;
  for (const nlohmann::json& view : views) names.push_back(view.at("name"));
  EXPECT_THAT(names, testing::ElementsAre("cells.v2", "a", "x 3", "b"));
  EXPECT_THAT(text_of(here_ / "run/report.html"),
              testing::ContainsRegex("<h3>Inputs<.*<tbody><tr><td class=t>cells.v2<"));
}

TEST_F(PatientCommands, BadUsageNamesItsCause) {
  for (const auto& [options, cause] : {std::pair{"--time days", "give both"},
                                       {"--scale counts,linear", "3 values for 2"},
                                       {"--partition stag", "'stage'"},
                                       {"--time days --event stage", "'early'"},
                                       {"--subset stage=mid", "'mid'"}}) {
    expect_refusal(kStratify + std::string(options), cause);
  }
  EXPECT_THAT(names_in(here_ / "coexkit-stratify"), testing::IsEmpty());
}

}  // namespace
}  // namespace coexkit::test
