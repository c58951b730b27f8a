#include <coexkit/io/outcomes.hpp>

#include "core/arithmetic.hpp"
#include "support/files.hpp"

namespace coexkit::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsNan;

Partition groups_of(const std::vector<std::string>& cells) { return partition_of("arm", cells); }

TEST(Survival, CurveEndsAtZeroAndHasAMedianBetweenEvents) {
  const std::vector<Outcome> outcomes{{0, true}, {2, true}, {3, false}, {6, true}, {-1, true}, {kNan, true}};
  const SurvivalCurve curve = kaplan_meier(outcomes);
  EXPECT_EQ(curve.patients, 4);
  EXPECT_EQ(curve.median, 4);
  EXPECT_DOUBLE_EQ(curve.steps.at(1).standard_error, 0.25);
  EXPECT_EQ(curve.steps.back().survival, 0);
  EXPECT_THAT(curve.steps.back().low, IsNan());
  EXPECT_THAT(kaplan_meier(std::vector<Outcome>{{1, false}}).median, IsNan());
}

TEST(Survival, ConcordanceCountsCensoringAtAnEventButNotTiedEvents) {
  const std::vector<Outcome> outcomes{{1, true}, {1, true}, {1, false}, {2, false}};
  EXPECT_EQ(concordance(outcomes, std::vector{3.0, 1.0, 1.0, 2.0}), 2.5 / 4);
  EXPECT_THAT(concordance(std::span(outcomes).last(2), std::vector{1.0, 2.0}), IsNan());
}

TEST(Survival, AGroupWithNoEventsHasNoHazardRatio) {
  const std::vector<Outcome> outcomes{{1, true}, {3, true},  {5, true}, {2, true},
                                      {6, true}, {4, false}, {7, false}};
  const Partition groups = groups_of({"a", "a", "a", "b", "b", "c", "c"});
  const SurvivalResult result = survival(outcomes, groups);
  const CoxFit without = survival(std::span(outcomes).first(5), groups_of({"a", "a", "a", "b", "b"})).cox;
  EXPECT_NEAR(result.cox.terms.at(0).coefficient, without.terms.at(0).coefficient, 1e-8);
  EXPECT_EQ(result.cox.terms.at(1).estimate, Estimate::unbounded);
  EXPECT_THAT(result.cox.terms[1].hazard_ratio, IsNan());
  EXPECT_GT(result.cox.concordance, without.concordance);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("groups with no events ('c')")));
  for (const CoxTerm& term : survival(outcomes, groups, {.reference = "c"}).cox.terms)
    EXPECT_EQ(term.estimate, Estimate::unbounded);
  EXPECT_EQ(survival(std::span(outcomes).last(3), groups_of({"b", "c", "c"})).reference, "b");
}

TEST(Survival, DropsWhatAddsNothing) {
  const std::vector<Outcome> outcomes{{1, true}, {3, true}, {5, true}, {2, true}, {6, true}, {-4, true}};
  const Partition groups = groups_of({"a", "a", "a", "b", "b", "c"});
  const SurvivalResult result =
      survival(outcomes, groups,
               {.strata = groups, .covariates = {{"copy", {7, 7, 7, 9, 9, 0}}, {"flat", std::vector(6, 0.1)}}});
  EXPECT_THAT(result.groups.levels, testing::ElementsAre("a", "b"));
  EXPECT_THAT(result.warnings, Contains("patients left out for having a negative time: 1"));
  EXPECT_EQ(result.log_rank.df, 0);
  EXPECT_THAT(result.log_rank.p, IsNan());
  EXPECT_EQ(result.cox.df, 1);
  EXPECT_EQ(result.cox.terms.at(1).estimate, Estimate::collinear);
}

TEST(Survival, StrayLabelsAreNamed) {
  EXPECT_THAT([] { groups_of({"drug", "drug.", "placebo"}); }, refuses("both 'drug' and 'drug.'"));
  const std::vector<Outcome> outcomes(3, {1, true});
  EXPECT_THAT(survival(outcomes, groups_of({"drug", "drug", "durg"})).warnings,
              Contains(HasSubstr("misspelt ('durg')")));
  const TextTable folds{"folds.tsv", {"sample", "fold"}, {{"a", "1"}, {"b", "#DIV/0!"}}};
  EXPECT_THAT([&] { (void)folds_from(folds, std::vector<std::string>{"a", "b"}); }, refuses("'#DIV/0!'"));
}

// Of the 20 ways to choose three of six, only this one and its mirror image keep the early deaths together.
TEST(Survival, PermutedLogRankIsExactInASmallStudy) {
  const std::vector<Outcome> outcomes{{1, true}, {2, true}, {3, true}, {4, true}, {5, true}, {6, true}};
  const Design design{{0, 0, 0, 1, 1, 1}};
  Context cpu({.device = Device::cpu});
  const TestResult test = permute(cpu, design, log_rank_statistic(outcomes, design)).tests.at(0);
  EXPECT_EQ(test.statistic, log_rank(outcomes, groups_of({"a", "a", "a", "b", "b", "b"})).chi2);
  EXPECT_DOUBLE_EQ(test.raw.p, 0.1);
}

TEST(Outcomes, EveryUsualCodingGivesTheSameEvents) {
  const auto read = [](const std::string& time, const std::string& event, const std::string& censored) {
    return io::outcomes_in({"t.tsv", {"time", "event"}, {{time, event}, {"2", censored}, {"3", ""}}}, "time",
                           "event")
        .rows;
  };
  for (const auto& [event, censored] : {std::pair{"1", "0"},
                                        {"2", "1"},
                                        {"1.0", "0.0"},
                                        {"TRUE", "false"},
                                        {"DECEASED", "LIVING"},
                                        {"1:DECEASED", "0:LIVING"},
                                        {"Dead", "Alive"}}) {
    const std::vector<Outcome> rows = read("1,5", event, censored);
    EXPECT_TRUE(rows[0].time == 1.5 && rows[0].event && !rows[1].event && !rows[2].is_known()) << event;
  }
  EXPECT_THAT([&] { read("1", "2", "0"); }, refuses("both 0 and 2"));
  EXPECT_THAT([&] { read("1", "relapse", "0"); }, refuses("'relapse'"));
  EXPECT_THAT([&] { read(">60", "1", "0"); }, refuses("'>60'"));
  EXPECT_THAT([&] { read("1,355", "1", "0"); }, refuses("--decimal"));
  EXPECT_THAT([&] { read("1.355", "1", "0"); }, refuses("--decimal"));
}

}  // namespace
}  // namespace coexkit::test
