#include <algorithm>
#include <cmath>

#include "support/files.hpp"
#include "support/studies.hpp"

namespace coexkit::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

class Egonet : public testing::Test {
 protected:
  EgonetResult run(const Study& study, const EgonetOptions& options) {
    return egonet(cpu_, study.comparison, study.interactions, {}, options);
  }
  bool finds_any(const Study& study, const EgonetOptions& options) {
    return std::ranges::any_of(run(study, options).modules, &EgoModule::significant);
  }

  Context cpu_{{.device = Device::cpu}};
  Study planted_{{.genes = 100, .size_a = 20, .samples = 45, .shift = 2}};
};

TEST_F(Egonet, FindsAPlantedModuleAndItsPathway) {
  const EgonetResult result = egonet(cpu_, planted_.comparison, planted_.interactions, planted_.sets,
                                     {.permutations = 99, .attract_permutations = 99});
  ASSERT_GE(result.modules.size(), 4U);
  const EgoModule& best = result.modules.front();
  EXPECT_TRUE(best.significant);
  EXPECT_EQ(best.p_family, 0.01);
  EXPECT_LT(best.genes.front(), 6);
  EXPECT_EQ(best.pathway.value_or(ModulePathway{}).name, "block00");
  EXPECT_TRUE(std::ranges::is_sorted(result.modules, {},
                                     [](const EgoModule& module) { return module.growth.back().loss; }));
  EXPECT_TRUE(std::ranges::any_of(result.modules, [](const EgoModule& module) { return module.same_as == 0; }));
  EXPECT_GT(result.nested_auc, 0.85);
  EXPECT_EQ(result.null.maxima.size(), 99U);
}

TEST_F(Egonet, SwappingTheGroupsChangesOnlySigns) {
  const EgonetResult before = run(planted_, {.permutations = 19});
  for (Label& label : planted_.comparison.design.labels) label ^= 1;
  EgonetResult after = run(planted_, {.permutations = 19});
  for (NetworkGene& gene : after.genes) gene.t = -gene.t;
  for (EgoModule& module : after.modules)
    std::ranges::transform(module.decisions, module.decisions.begin(), std::negate());
  EXPECT_EQ(in_full(after), in_full(before));
}

TEST_F(Egonet, TheOrderOfRowsDoesNotMatter) {
  const auto names_found = [&] {
    std::vector<std::string> names;
    for (const EgoModule& module : run(planted_, {.permutations = 19}).modules) {
      for (const Index gene : module.genes) names.push_back(planted_.comparison.expression.genes[gene]);
    }
    return names;
  };
  const std::vector<std::string> before = names_found();
  ASSERT_FALSE(before.empty());
  Expression& expression = planted_.comparison.expression;
  std::ranges::reverse(expression.genes);
  for (Index gene = 0; gene < 50; ++gene)
    std::ranges::swap_ranges(expression.values.row(gene), expression.values.row(99 - gene));
  EXPECT_EQ(names_found(), before);
}

// A valid test at level 0.05 rejects over 19 of 200 with a chance of 0.3%.
TEST_F(Egonet, OnNoiseTheSearchTestHoldsItsLevelAndThePublishedOneDoesNot) {
  int by_search = 0;
  int by_fixed = 0;
  for (std::uint64_t seed = 1; seed <= 200; ++seed) {
    const Study noise({.size_a = 6, .samples = 16, .seed = seed});
    EgonetOptions options{.search = {.max_size = 6}, .folds = {3}, .permutations = 19, .seed = seed};
    by_search += finds_any(noise, options) ? 1 : 0;
    options.test = EgoTest::fixed;
    options.permutations = 59;
    by_fixed += seed <= 50 && finds_any(noise, options) ? 1 : 0;
  }
  EXPECT_THAT(by_search, testing::AllOf(testing::Ge(2), testing::Le(19)));
  EXPECT_GT(by_fixed, 15);
}

TEST_F(Egonet, ThePublishedTestWarnsAndGivesNoFamilyP) {
  const EgonetResult result = run(planted_, {.test = EgoTest::fixed, .permutations = 199});
  EXPECT_THAT(result.warnings, Contains(HasSubstr("invalid")));
  EXPECT_TRUE(std::isnan(result.modules.at(0).p_family));
  EXPECT_EQ(result.modules.at(0).p_fixed, 0.005);
}

TEST_F(Egonet, APresetGrowsOnlyWhileTheAucRises) {
  EgonetOptions options = options_of(EgoPreset::osteosarcoma);
  options.search.cutoff = 0.4;
  options.permutations = 19;
  const EgonetResult result = run(planted_, options);
  ASSERT_FALSE(result.modules.empty());
  for (const NetworkGene& gene : result.genes) EXPECT_LT(gene.p, 0.05);
  for (const EgoModule& module : result.modules) {
    EXPECT_EQ(std::ranges::adjacent_find(module.growth, std::greater_equal(), &SvmOutcome::auc),
              module.growth.end());
  }
  for (const double best : result.null.maxima) EXPECT_TRUE(std::isnan(best) || (best > 0.2 && best < 0.95)) << best;
}

TEST_F(Egonet, NoEgoGivesNoModuleAndAWarning) {
  planted_.interactions.pairs = {{0, 1}, {2, 3}, {4, 5}};
  const EgonetResult result = egonet(cpu_, planted_.comparison, planted_.interactions, planted_.sets);
  EXPECT_THAT(result.modules, IsEmpty());
  EXPECT_THAT(result.warnings, Contains(HasSubstr("no ego")));
}

TEST_F(Egonet, RefusesWhatCannotWork) {
  const auto with = [&](const EgonetOptions& options) { return [=, this] { run(planted_, options); }; };
  EXPECT_THAT(with({.search = {.cutoff = 0.99}}), refuses("lower cutoffs give these edges: "));
  EXPECT_THAT(with({.search = {.max_size = 2}}), refuses("at least --grow-to"));
  EXPECT_THAT(with({.permutations = 50, .alpha = 0.01}), refuses("use at least 99"));
  EXPECT_THAT(with({.attract_permutations = 2'000'000'000}), refuses("--attract-permutations is 2000000000"));
  EXPECT_THAT(with({.folds = {.given = std::vector<Index>(45)}}), refuses("in one fold"));
  for (std::string& name : planted_.interactions.genes) name[0] = 'G';
  EXPECT_THAT(
      with({}),
      refuses(
          "share no name: the matrix has 'g000', 'g001', 'g002', ..., and the nearest in the network are 'G000'"));
  planted_.comparison.design = two_groups(2, 45);
  EXPECT_THAT(with({}), refuses("needs 3 samples in each group, but A has 2 and B has 43"));
}

}  // namespace
}  // namespace coexkit::test
