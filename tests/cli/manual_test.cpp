#include "cli/shell.hpp"

namespace coexkit::test {
namespace {

class Manual : public InShell {
 protected:
  Manual() { preamble_ = "docs='" COEXKIT_SOURCE_DIR "/docs'\n"; }
};

TEST_F(Manual, TheTutorialRunsAndFindsWhatItSays) {
  succeed(R"(sed -n '/^```sh/,/^```/{/^```/!p}' "$docs/tutorial.md" >steps; bash -e steps)");
  EXPECT_EQ(succeed("tail -n +2 study/modules.tsv | wc -l"), "9\n");
  EXPECT_EQ(
      succeed("paste <(cut -f2 groups/patients.tsv) <(cut -f2 cohort/clinical.tsv) | tail -n +2 | sort -u | wc -l"),
      "3\n");
  EXPECT_EQ(succeed("sed -n 2p egonet/modules.tsv | cut -f5,6"), "0.01\tTRUE\n");
}

TEST_F(Manual, TheCommandReferenceIsCurrent) {
  EXPECT_EQ(succeed(R"(coexkit reference markdown | diff "$docs/commands.md" -)"), "");
}

TEST_F(Manual, TheManualPageHasEveryCommand) {
  const std::string commands = succeed("coexkit --help | awk '/^  / {print $1}'");
  EXPECT_THAT(commands, testing::HasSubstr("modules\n"));
  EXPECT_EQ(succeed("coexkit reference man | sed -n 's/^.SS //p'"), commands);
}

TEST_F(Manual, BashCompletesCommandsOptionsAndChoices) {
  const auto offered = [&](const std::string& typed) {
    return succeed(". <(coexkit reference bash); COMP_WORDS=(coexkit " + typed + R"()
                   COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                   _coexkit coexkit "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}")");
  };
  EXPECT_EQ(offered("de"), "denoise demo devices\n");
  EXPECT_EQ(offered("modules --cuto"), "--cutoff\n");
  EXPECT_EQ(offered("modules --scale l"), "linear log2\n");
  EXPECT_EQ(offered("modules coun"), "\n");
}

}  // namespace
}  // namespace coexkit::test
