#include <nlohmann/json.hpp>

#include "cli/shell.hpp"

namespace coexkit::test {
namespace {

using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Files : public InShell {
 protected:
  void SetUp() override {
    here_.write("in.tsv",
                "gene\t1-a\t1-b\t2-a\t2-b\t2-c\nA\t1\t2\t30\t44\t50\nB\t9\tNA\t2\tNA\t1\nC\t5\t7\t6\t90\t3\n");
    here_.write("arms.tsv", "sample\tarm\n1-a\tx\n1-b\tx\n2-a\ty\n2-b\ty\n2-c\ty\n");
    preamble_ = R"(differ() { coexkit differential "$1" --scale linear --clinical "$2" --group "${@:3}"; })"
                "\n";
  }
};

TEST_F(Files, InspectSaysWhatItUnderstood) {
  const std::string shown = succeed("gzip <in.tsv | coexkit inspect -");
  for (const char* part : {"tab-separated, gzipped", "3 x 5, genes by samples", "--scale counts", "2 values"})
    EXPECT_THAT(shown, HasSubstr(part));
  EXPECT_THAT(succeed("coexkit inspect arms.tsv"), HasSubstr("arm: x (2), y (3)"));
  EXPECT_EQ(nlohmann::json::parse(succeed("printf 'A B\nB C\nC B\n' | coexkit inspect - --json")).at("edges"), 2);
  EXPECT_THAT(names_in(here_ / ""), UnorderedElementsAre("in.tsv", "arms.tsv"));
}

TEST_F(Files, AnErrorNamesTheOptionThatGivesTheCleanResult) {
  here_.write("turned.csv", ",A,B,C\n1-a,1,9,5\n1-b,2,,7\n2-a,30,2,6\n2-b,44,,90\n2-c,50,1,3\n");
  here_.write("arms.cls", "5 2 1\n# x y\n0 0 1 1 1\n");
  succeed(R"(sed '1s/\t\([12]\)-/\tX\1./g' in.tsv >from-r.tsv)");
  expect_refusal("differ turned.csv arms.tsv arm", "--transpose");
  expect_refusal("differ from-r.tsv arms.tsv arm", "--match-names loose");
  expect_refusal("coexkit correlate in.tsv --scale log2", "look like --scale counts");
  succeed(R"(differ in.tsv arms.tsv arm --out clean
             differ turned.csv arms.tsv arm --transpose --out turned
             differ from-r.tsv arms.tsv arm --match-names loose --out joined
             differ in.tsv arms.cls class --out classes
             for run in turned joined classes; do cmp {clean,$run}/differential.tsv; done)");
}

TEST_F(Files, PairwiseKeepsGenesWithGaps) {
  succeed(R"(coexkit correlate in.tsv --scale linear --pairwise --correlation spearman --out all
             coexkit correlate in.tsv --scale linear --pairwise --cutoff 0.99 --absolute --out strong)");
  EXPECT_EQ(records_of(here_ / "all/correlation.tsv").at(0).at("B"), "-1");
  const std::vector<Record> edges = records_of(here_ / "strong/edges.tsv");
  ASSERT_EQ(edges.size(), 1U);
  EXPECT_EQ(edges.front().at("target"), "B");
}

TEST_F(Files, AClosedPipeAndAKilledRunLoseNothing) {
  succeed(R"(mkfifo gone; exec 3<>gone 4>gone 3<&-
             coexkit correlate in.tsv --scale linear --no-report --out run >&4; cp -r run before
             mkfifo stuck; coexkit correlate stuck --scale linear --out run &
             exec 5>stuck; kill -9 $!; wait $! || true
             diff -r --exclude '.coexkit-*' before run
             coexkit correlate in.tsv --scale linear --no-report --out run)");
  EXPECT_THAT(names_in(here_ / "run"), UnorderedElementsAre("correlation.tsv", "dropped.tsv", "summary.json"));
}

TEST_F(Files, AnEndlessInputIsRefused) {
  expect_refusal(R"(yes | tr -d '\n' | coexkit inspect -)", "has a line of over 64");
  expect_refusal("yes 'gene 1 2' | coexkit inspect - --memory 8M", "when unpacked");
}

}  // namespace
}  // namespace coexkit::test
