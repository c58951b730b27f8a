#include <nlohmann/json.hpp>

#include <coexkit/context.hpp>

#include "cli/shell.hpp"

namespace coexkit::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using testing::UnorderedElementsAre;

class Commands : public InShell {
 protected:
  void SetUp() override {
    succeed("coexkit simulate --genes 300 --samples 60 --modules 3 --module-size 30 --out in");
  }
};

TEST_F(Commands, DemoRecoversItsModules) {
  EXPECT_THAT(succeed("coexkit demo"), HasSubstr("8 of 8 planted modules"));
  succeed("coexkit modules coexkit-demo/expression.tsv --scale counts; cmp coexkit-{demo,modules}/genes.tsv");
}

TEST_F(Commands, ModulesWritesItsTablesAndAFullSummary) {
  EXPECT_THAT(succeed("coexkit modules in/expression.tsv --scale counts --clusters 3 --out run --quiet"),
              IsEmpty());
  EXPECT_THAT(names_in(here_ / "run"),
              UnorderedElementsAre("genes.tsv", "edges.tsv", "modules.tsv", "dropped.tsv", "samples.tsv",
                                   "chance.tsv", "units.tsv", "gtom_scores.tsv", "silhouettes.tsv", "embedding.tsv",
                                   "summary.json", "report.html", "figures", "networks"));
  EXPECT_THAT(text_of(here_ / "run/genes.tsv"), StartsWith("gene\tcluster\tmodule\tdegree\n"));
  EXPECT_THAT(text_of(here_ / "run/edges.tsv"), StartsWith("source\ttarget\tcorrelation\n"));

  const nlohmann::json summary = summary_in("run");
  EXPECT_EQ(summary.at("version"), version());
  EXPECT_EQ(summary.at("device"), "cpu");
  EXPECT_EQ(summary.at("settings").at("cutoff"), 0.7);
  EXPECT_EQ(summary.at("settings").at("normalise"), "ratio");
  EXPECT_EQ(summary.at("inputs").at(0).at("xxh128").get<std::string>().size(), 32U);
  EXPECT_TRUE(summary.at("seconds").contains("ward"));
  EXPECT_EQ(summary.at("results").at("edges"), records_of(here_ / "run/edges.tsv").size());
  EXPECT_EQ(summary.at("results").at("module_sizes"), nlohmann::json({30, 30, 30}));
}

TEST_F(Commands, TablesDoNotDependOnThreadsOrTheWayIn) {
  succeed(R"(coexkit modules in/expression.tsv --scale counts --threads 1 --out a
             printf 'scale = counts\nthreads = 3\nclusters = 9\n' >settings
             tr '\t' , <in/expression.tsv | gzip | coexkit modules /dev/stdin --config settings --clusters 5 --out b
             diff -r --exclude summary.json --exclude report.html a b)");
  EXPECT_EQ(summary_in("b").at("settings").at("threads"), 3);
}

TEST_F(Commands, SingleStepsAgreeWithTheWorkflow) {
  succeed(R"(coexkit modules in/expression.tsv --scale counts --out all
             coexkit correlate in/expression.tsv --scale counts --cutoff 0.7 --out edges
             cmp all/edges.tsv edges/edges.tsv
             coexkit correlate in/expression.tsv --scale counts --out dense
             coexkit gtom edges/edges.tsv --out from-edges
             coexkit gtom in/expression.tsv --scale counts --out from-matrix)");
  const Record edge = records_of(here_ / "edges/edges.tsv").at(0);
  const auto entry_in = [&](const char* file) {
    for (const Record& row : records_of(here_ / file)) {
      if (row.at("gene") == edge.at("source")) return std::stod(row.at(edge.at("target")));
    }
    return std::nan("");
  };
  EXPECT_NEAR(entry_in("dense/correlation.tsv"), std::stod(edge.at("correlation")), 1e-14);
  EXPECT_GT(entry_in("from-edges/gtom.tsv"), 0.5);
  EXPECT_EQ(entry_in("from-edges/gtom.tsv"), entry_in("from-matrix/gtom.tsv"));
}

TEST_F(Commands, DenoiseKeepsTheShape) {
  succeed(
      "coexkit denoise in/expression.tsv --scale counts --out run; cmp <(cut -f1 in/expression.tsv) <(cut -f1 "
      "run/denoised.tsv)");
  EXPECT_GE(summary_in("run").at("results").at("recode").at("essential_dimension"), 3);
}

TEST_F(Commands, NoiseIsASuccessWithAWarning) {
  const ShellRun outcome =
      run("coexkit simulate --modules 0 --out noise; coexkit modules noise/expression.tsv --scale counts");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("no modules"));
  EXPECT_THAT(records_of(here_ / "coexkit-modules/modules.tsv"), IsEmpty());
}

TEST_F(Commands, BadUsageAndInputExitWithTwoAndLeaveNothing) {
  const std::string good = "modules in/expression.tsv --scale counts ";
  succeed(R"(sed '5s/\t[0-9]*$/\t-4/' in/expression.tsv >negative.tsv; cut -f1-4 in/expression.tsv >few.tsv
             echo 'cutof = 0.5' >typo)");
  expect_clean_refusal("modules in/expression.tsv", "look like --scale counts");
  expect_clean_refusal("modules absent.tsv --scale log2", "cannot read absent.tsv");
  expect_clean_refusal("modules negative.tsv --scale counts", "gene 'gene004' is -4 in sample 'sample60'");
  expect_clean_refusal("modules few.tsv --scale counts", "3 samples");
  expect_clean_refusal("module", "no command 'module'");
  expect_clean_refusal(good + "--cutoff 0,7", "--cutoff is '0,7'; it must be a number");
  expect_clean_refusal(good + "--denoise yes", "one of none, recode");
  expect_clean_refusal(good + "--frobnicate", "--frobnicate");
  expect_clean_refusal(good + "--config typo", "cutof");
  expect_clean_refusal(good + "--memory 200K", "--memory");
  expect_clean_refusal(good + "--threads 0", "--threads is 0");
  expect_clean_refusal(good + "--device gpu", "auto, cpu, cuda");
  expect_clean_refusal(good + "--device cuda:999", "--device cuda:999 cannot be used");
}

TEST_F(Commands, DevicesListsTheCpuAndExplainsAMissingGpu) {
  const std::string listing = succeed("CUDA_VISIBLE_DEVICES= coexkit devices");
  EXPECT_THAT(listing, StartsWith("cpu"));
  EXPECT_THAT(listing, HasSubstr("No GPU: "));
}

TEST_F(Commands, AFailedRunLeavesEarlierResultsWhole) {
  succeed("coexkit modules in/expression.tsv --scale counts --out run; cp -r run before");
  const ShellRun full_disk =
      run("ulimit -f 20; coexkit modules in/expression.tsv --scale counts --cutoff 0.3 --out run");
  EXPECT_EQ(full_disk.status, 1);
  EXPECT_THAT(full_disk.err, HasSubstr("File too large"));
  succeed("diff -r before run");

  // The command is waiting for the rest of its input when the signal comes.
  const ShellRun stopped = run(R"(mkfifo pipe; coexkit modules pipe --scale counts --out run &
                                 exec 3>pipe; kill $!; cat in/expression.tsv >&3; exec 3>&-; wait $!)");
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.err, HasSubstr("cancelled"));
  succeed("diff -r before run");
}

TEST_F(Commands, ARerunRemovesItsStaleTablesAndNothingElse) {
  succeed(R"(coexkit correlate in/expression.tsv --scale counts --out in; echo mine >in/notes.txt
             coexkit correlate in/expression.tsv --scale counts --cutoff 0.7 --out in)");
  EXPECT_THAT(names_in(here_ / "in"), UnorderedElementsAre("expression.tsv", "truth.tsv", "notes.txt", "edges.tsv",
                                                           "dropped.tsv", "summary.json"));
  succeed("coexkit simulate --out in");
}

TEST_F(Commands, SomeoneElsesFileIsNeverReplaced) {
  here_.write("genes.tsv", "my list\n");
  expect_refusal("coexkit modules in/expression.tsv --scale counts --out .", "would replace ./genes.tsv");
  EXPECT_EQ(text_of(here_ / "genes.tsv"), "my list\n");
  EXPECT_THAT(run("coexkit demo --out genes.tsv/run").err, HasSubstr("cannot write to the folder"));
}

}  // namespace
}  // namespace coexkit::test
