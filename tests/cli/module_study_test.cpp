#include <nlohmann/json.hpp>

#include "cli/study_files.hpp"

namespace coexkit::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

using ModuleStudy = WithStudyFiles;

TEST_F(ModuleStudy, OneCommandWritesEveryTable) {
  const std::string said =
      succeed(R"(coexkit modules $in --sweep --gene-sets sets.gmt --overlay site --mark '*1?' --values \
                                        --permutations 199 --random-sets 19 --no-report --out run)");
  EXPECT_THAT(said, HasSubstr("arm drug (20) against placebo (25)"));
  EXPECT_THAT(names_in(here_ / "run"),
              IsSupersetOf({"units.tsv", "gtom_scores.tsv", "silhouettes.tsv", "marks.tsv", "values.tsv",
                            "levels.tsv", "separation_curves.tsv", "sample_edges.tsv", "controls.tsv"}));
  const nlohmann::json summary = summary_in("run");
  std::vector<Record> settings = records_of(here_ / "run/sweep.tsv");
  EXPECT_EQ(settings.size(), 164U);
  std::erase_if(settings, [](const Record& row) { return row.at("chosen") != "TRUE"; });
  EXPECT_EQ(summary.at("settings").at("cutoff"), std::stod(settings.at(0).at("cutoff")));
  EXPECT_EQ(summary.at("settings").at("steps"), std::stoi(settings.at(0).at("steps")));
  EXPECT_EQ(summary.at("results").at("scores").at("total_score"), std::stod(settings.at(0).at("total_score")));
  EXPECT_EQ(summary.at("results").at("contrast").at("relabellings"), 199);

  EXPECT_EQ(records_of(here_ / "run/sample_levels.tsv").at(44).at("overlay"), "2");
  EXPECT_EQ(records_of(here_ / "run/separation.tsv").back().at("set"), "q3");
  EXPECT_GT(std::stod(records_of(here_ / "run/enrichment.tsv").at(0).at("p_deficit")), 0.5);
}

TEST_F(ModuleStudy, WithoutAReportScoresAreOnRequest) {
  succeed(R"(coexkit modules matrix.tsv --scale log2 --no-report --out plain
             coexkit modules matrix.tsv --scale log2 --no-report --scores --out scored
             cmp {plain,scored}/genes.tsv)");
  EXPECT_THAT(names_in(here_ / "plain"), Not(Contains("gtom_scores.tsv")));
  EXPECT_THAT(names_in(here_ / "scored"), IsSupersetOf({"gtom_scores.tsv", "embedding.tsv"}));
}

TEST_F(ModuleStudy, ACohortAgreesWithItself) {
  succeed(
      "cp matrix.tsv copy.tsv; coexkit compare matrix.tsv copy.tsv --scale log2 --cutoff 0.5 --no-report --out "
      "run");
  EXPECT_EQ(summary_in("run").at("results").at("adjusted_rand_index"), 1);
  const std::vector<Record> units = records_of(here_ / "run/preservation.tsv");
  EXPECT_FALSE(units.empty());
  for (const Record& unit : units) {
    EXPECT_EQ(unit.at("best_match"), unit.at("unit"));
    EXPECT_NEAR(std::stod(unit.at("preservation")), 1, 1e-9);
  }
}

TEST_F(ModuleStudy, TakesTheTablesThatOtherCommandsDo) {
  const std::string script = R"(quick="--scale log2 --cutoff 0.4 --permutations 19 --random-sets 0 --no-report"
    { echo 45 2 1; echo '# drug placebo'; tail -n +2 clinical.csv | cut -d, -f2 | xargs; } >arms.cls
    sed '1s/\t/\trun\//g; 1s/\t[^\t]*/&.bam/g' matrix.tsv >bams.tsv
    coexkit modules matrix.tsv $quick --clinical clinical.csv --group arm --out a
    coexkit modules matrix.tsv $quick --clinical arms.cls --group class --out b
    coexkit modules bams.tsv $quick --clinical clinical.csv --group arm --match-names loose --out c
    cmp a/levels.tsv b/levels.tsv; cmp a/levels.tsv c/levels.tsv)";
  succeed(script);
}

TEST_F(ModuleStudy, TheReportNamesItsDesignAndNoFolder) {
  succeed(R"(mkdir private; sed '1s/$/\tLength/; 2,$s/$/\t9/' matrix.tsv >private/matrix.tsv
             coexkit modules "$PWD/private/matrix.tsv" --scale log2 --cutoff 0.4 --clinical clinical.csv --group arm \
               --strata site --permutations 19 --random-sets 0 --out run)");
  const std::string page = text_of(here_ / "run/report.html");
  EXPECT_THAT(page, HasSubstr("annotation columns of matrix.tsv"));
  EXPECT_THAT(page, HasSubstr("stratified by site"));
  EXPECT_THAT(page, Not(HasSubstr("private")));
}

TEST_F(ModuleStudy, MistakesAreNamed) {
  EXPECT_THAT(run("coexkit modules $in --repeats sum").err, HasSubstr("would add logarithms"));
  succeed("sed '2,$s/^/other-/' matrix.tsv >renamed.tsv");
  for (const auto& [arguments, message] :
       {std::pair("modules matrix.tsv --scale log2 --contrast drug,placebo", "--contrast needs --clinical"),
        {"modules matrix.tsv --scale log2 --clinical clinical.csv", "--clinical needs --group"},
        {"modules matrix.tsv --scale log2 --clinical clinical.csv --group site", "has 3 groups"},
        {"modules $in --overlay sight", "'site'"},
        {"modules $in --permutations 5", "cannot reach --alpha"},
        {"modules $in --sweep --sweep-from 0.95", "--sweep-from is 0.95"},
        {"modules renamed.tsv --scale log2 --gene-sets sets.gmt", "none of the 100 genes"},
        {"compare matrix.tsv --scale log2", "two matrices"},
        {"compare matrix.tsv renamed.tsv --scale log2", "share 0 of their 100 and 100 genes"}}) {
    expect_clean_refusal(arguments, message);
  }
}

}  // namespace
}  // namespace coexkit::test
