#include <gmock/gmock.h>

#include <map>
#include <set>

#include "backend/relabellings.hpp"
#include "support/studies.hpp"

namespace coexkit::test {
namespace {

using testing::ElementsAre;

using RelabelOperations = OnRelabellings;

// Checkpoints hold counts of these relabellings, so they must never change.
TEST_P(RelabelOperations, RelabellingsAreFrozen) {
  Backend& backend = backend_for({Task::gene_tests, 0, 100, {1, 1000}});
  const RelabelPlan plan = plan_relabellings(two_groups(5, 12), 1, Folds{3});
  const OnHost first(backend, plan, {0, 3});
  EXPECT_THAT((std::array{first.word(0), first.word(1), first.word(2)}),
              ElementsAre("ABABABBABABB", "BABBAAABBBBA", "BABABBAABBAB"));
  EXPECT_THAT(first.folds.row(1), ElementsAre(2, 2, 1, 1, 1, 2, 0, 2, 0, 0, 0, 1));
  const Index far = Index{1} << 40;
  EXPECT_EQ(OnHost(backend, plan_relabellings(two_groups(5, 12), 0xFEDC'BA98'7654'3210), {far, far + 1}).word(0),
            "BBBABABBABAA");
}

TEST_P(RelabelOperations, LabelsStayInTheirStrataAndFoldsAreBalanced) {
  Design design = two_groups(15, 37);
  for (Index s = 0; s < 37; ++s) design.strata.push_back(7 - s % 3);
  const OnHost batch = on_host(plan_relabellings(design, 5, Folds{}), {0, 70});
  const auto count_a = [&](Index row, const auto& key_of) {
    std::map<Index, int> counts;
    for (Index s = 0; s < 37; ++s) counts[key_of(s)] += batch.labels(row, s) == kGroupA ? 1 : 0;
    return counts;
  };
  std::set<std::string> distinct;
  for (Index row = 0; row < 70; ++row) {
    const auto stratum = [&](Index s) { return design.strata[s]; };
    EXPECT_EQ(count_a(row, stratum), count_a(0, stratum));
    EXPECT_THAT(count_a(row, [&](Index s) { return batch.folds(row, s); }),
                testing::AllOf(testing::SizeIs(5), testing::Each(testing::Pair(testing::_, 3))));
    distinct.insert(batch.word(row));
  }
  EXPECT_EQ(distinct.size(), 70U);
}

TEST_P(RelabelOperations, EnumerationIsCompleteAndLexicographic) {
  RelabelPlan plan = plan_relabellings({{2, 0, 1, 0, 1, 0, 0, 1}, {0, 0, 0, 0, 0, 1, 1, 1}}, 1);
  ASSERT_EQ(enumerate_if_few(plan, 90), 90);
  const OnHost batch = on_host(plan, {1, 91});
  EXPECT_EQ(batch.word(0), "AABBCAAB");
  EXPECT_EQ(batch.word(89), "CBBAABAA");
  for (Index row = 1; row < 90; ++row) EXPECT_LT(batch.word(row - 1), batch.word(row));
}

RUN_ON_EVERY_TARGET(RelabelOperations);

}  // namespace
}  // namespace coexkit::test
