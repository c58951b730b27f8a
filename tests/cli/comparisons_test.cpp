#include <nlohmann/json.hpp>

#include "cli/study_files.hpp"

namespace coexkit::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using testing::UnorderedElementsAre;

using Comparisons = WithStudyFiles;

TEST_F(Comparisons, EgonetWritesItsTables) {
  EXPECT_THAT(succeed("coexkit egonet $ego --gene-sets sets.gmt --permutations 99 --out run"),
              HasSubstr("drug (20) against placebo (25)"));
  EXPECT_THAT(names_in(here_ / "run"),
              UnorderedElementsAre("modules.tsv", "genes.tsv", "edges.tsv", "growth.tsv", "decisions.tsv",
                                   "folds.tsv", "null.tsv", "enrichment.tsv", "attract.tsv", "samples.tsv",
                                   "dropped.tsv", "summary.json", "report.html", "figures", "networks"));
  EXPECT_THAT(text_of(here_ / "run/modules.tsv"),
              StartsWith("ego\tsize\tauc\tloss\tp_family\tsignificant\tgenes\t"));
  const Record best = records_of(here_ / "run/modules.tsv").at(0);
  EXPECT_EQ(best.at("significant"), "TRUE");
  EXPECT_EQ(best.at("pathway"), "block00");
  EXPECT_THAT(best.at("genes"), StartsWith(best.at("ego") + ","));
  EXPECT_EQ(summary_in("run").at("results").at("relabellings"), 99);
  succeed("coexkit egonet $ego --folds run/folds.tsv --permutations 19 --out again; cmp {run,again}/growth.tsv");
}

TEST_F(Comparisons, ExplicitOptionsWinOverAPreset) {
  succeed(
      "echo 'min-size = 3' >settings; coexkit egonet $ego --cutoff 0.5 --preset prednisolone --config settings "
      "--permutations 99 --out run");
  const nlohmann::json settings = summary_in("run").at("settings");
  EXPECT_EQ(settings.at("cutoff"), 0.5);
  EXPECT_EQ(settings.at("min_size"), 3);
  EXPECT_EQ(settings.at("fold_count"), 3);
  EXPECT_EQ(settings.at("max_egos"), nullptr);
}

TEST_F(Comparisons, PermuteTakesEveryStatistic) {
  EXPECT_THAT(succeed("coexkit permute $in --strata site --out t"), HasSubstr("4 of 100 tests are significant"));
  EXPECT_THAT(text_of(here_ / "t/tests.tsv"), StartsWith("name\tstatistic\tb\tp\tp_family\t"));
  succeed(R"(printf 'contrast = drug,placebo\ngroup = arm\n' >settings
             coexkit permute matrix.tsv --scale log2 --clinical clinical.csv --config settings --strata site --threads 1 --batch 7 --out same
             cmp {t,same}/tests.tsv
             for name in svm-auc svm-loss module-correlation; do
               coexkit permute $in --statistic $name --gene-sets sets.gmt --permutations 199 --out $name
             done)");
  EXPECT_EQ(records_of(here_ / "svm-auc/tests.tsv").at(0).at("p_family"), "0.005");
  EXPECT_EQ(summary_in("module-correlation").at("results").at("significant"), 0);
}

TEST_F(Comparisons, DifferentialFeedsEnrich) {
  EXPECT_THAT(succeed("coexkit differential $in --gene-sets sets.gmt --out genes"),
              HasSubstr("drug: 4 genes up and 0 down"));
  EXPECT_THAT(succeed("coexkit enrich genes/differential.tsv --by call --gene-sets sets.gmt --out by"),
              HasSubstr("led by block00"));
  succeed(
      "echo g000,g001,g002,g003 >list; coexkit enrich list --universe matrix.tsv --gene-sets sets.gmt --out plain");
  const std::string p = records_of(here_ / "genes/enrichment.tsv").at(0).at("p");
  EXPECT_NEAR(std::stod(p), 210.0 / 3'921'225, 1e-16);
  for (const char* file : {"by/enrichment.tsv", "plain/enrichment.tsv"})
    EXPECT_EQ(records_of(here_ / file).at(0).at("p"), p);
  succeed(
      "coexkit differential matrix.tsv --scale log2 --clinical clinical.csv --group site --subset arm=drug --out "
      "each");
  EXPECT_EQ(records_of(here_ / "each/differential.tsv").size(), 300U);
}

TEST_F(Comparisons, BadUsageNamesItsCauseAndLeavesNothing) {
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"egonet $in", "--network is required"},
           {"egonet $ego --permutations 10", "use at least 19"},
           {"egonet $ego --subset site", "COLUMN=VALUE"},
           {"permute $in --statistic svm-auc", "--gene-sets"},
           {"permute $in --strata arm", "no label can move"},
           {"permute matrix.tsv --scale log2 --clinical clinical.csv --group site", "3 groups ('0', '1', '2')"},
           {"permute $in --checkpoint clinical.csv", "not a coexkit checkpoint"},
           {"enrich matrix.tsv --gene-sets sets.gmt", "--universe is needed"}}) {
    expect_clean_refusal(arguments, message);
  }
}

TEST_F(Comparisons, AKilledRunResumesToTheSameBytes) {
  const std::string out = succeed(R"sh(
    run="coexkit egonet $ego --checkpoint-every 0 --checkpoint"
    for signal in KILL TERM INT; do
      size=$(stat -c %s saved 2>/dev/null || echo 1000)
      env --default-signal $run saved --permutations 1000000 --batch 1 --threads 1 --out stopped 2>&1 &
      until (($(stat -c %s saved 2>/dev/null || echo 0) > size)); do kill -0 $!; done
      kill -$signal $!
      if wait $!; then exit 1; fi
    done
    test ! -e stopped/modules.tsv
    all=$(($(stat -c %s saved) / 16 + 20))
    $run saved --permutations $all --out resumed
    coexkit egonet $ego --permutations $all --out unbroken
    diff -r --exclude summary.json resumed unbroken)sh");
  EXPECT_THAT(out, HasSubstr("relabellings saved in saved; run the same command to go on"));
}

TEST_F(Comparisons, AForeignOrDamagedCheckpointIsLeftUntouched) {
  succeed(
      "coexkit egonet $ego --permutations 19 --checkpoint saved; cp saved copy; head -c -3 saved >cut; cp cut "
      "cut-copy");
  EXPECT_THAT(run("coexkit egonet $ego --grow-to 3 --checkpoint saved").err, HasSubstr("other settings"));
  EXPECT_THAT(run("coexkit egonet $ego --cutoff 0.6 --checkpoint saved").err, HasSubstr("other data"));
  EXPECT_THAT(run("coexkit egonet $ego --checkpoint cut").err, HasSubstr("cut is damaged"));
  succeed("cmp saved copy; cmp cut cut-copy");
}

TEST_F(Comparisons, TheExampleWithItsOwnStatisticRuns) {
  EXPECT_THAT(succeed("coexkit_own_statistic"), HasSubstr("significant"));
}

}  // namespace
}  // namespace coexkit::test
