#include <coexkit/study.hpp>

#include "support/expected.hpp"

// The neuroblastoma cohort, against means in R over the output of WGCNA 1.72 and cluster 2.1.4.
namespace coexkit::test {
namespace {

using ExpectedStudy = WithRealData;

TEST_F(ExpectedStudy, ScoresOfTranscriptionFactors) {
  const Expression cohort = seqc();
  for (const Record& wanted : expected("modules/tf-scores.tsv.gz")) {
    const std::string& name = wanted.at("case");
    const ModulesOptions modules{.prepare = transcription_factors(),
                                 .cutoff = 0.6,
                                 .steps = name[1] - '0',
                                 .isolated = name.ends_with("apart") ? Isolated::apart : Isolated::cluster};
    const StudyScores scores = study_modules(cpu_, {cohort.on(Scale::log2)}, {modules}).scores.value();
    expect_close(scores.clusters.total, wanted, "total_score", 1e-10);
    expect_close(scores.clusters.size_sd, wanted, "size_sd", 1e-10);
    expect_close(scores.silhouettes.cuts.at(3).width, wanted, "silhouette", 1e-10);
    for (const Record& cell : expected("modules/tf-gtom-scores.tsv.gz", "case", name))
      expect_close(scores.clusters.overlap(std::stol(cell.at("cluster")), std::stol(cell.at("other"))), cell,
                   "gtom_score", 1e-10);
  }
}

TEST_F(ExpectedStudy, SweepOfTranscriptionFactors) {
  const SweepResult result = sweep(cpu_, seqc().on(Scale::log2), {.prepare = transcription_factors()});
  EXPECT_EQ(result.settings.size(), 41U * 4);
  EXPECT_EQ(result.settings.at(result.chosen.value()).cutoff, 0.52);
  EXPECT_EQ(result.settings.at(result.chosen.value()).steps, 2);
}

TEST_F(ExpectedStudy, SeparationOfStages) {
  const TextTable clinical = table("neuroblastoma-seqc/clinical.tsv");
  const StudyResult result = study_modules(cpu_, {seqc().on(Scale::log2), &clinical},
                                           {.unit = Unit::cluster,
                                            .contrast = Contrast{"inss_stage", {"4", "4S"}},
                                            .separation = {999, 19},
                                            .scores = false,
                                            .sketches = false});
  const std::vector<UnitContrast>& units = result.groups.value().units;
  for (const Record& wanted : expected("modules/seqc-separation.tsv.gz")) {
    const Separation& found = units.at(std::stol(wanted.at("cluster"))).separation.value();
    const SeparationPoint& point = found.curve.at(std::lround(100 * number(wanted, "cutoff")) - 50);
    EXPECT_NEAR(point.diff_a, number(wanted, "diff_4_4S"), 1e-11);
    EXPECT_NEAR(point.diff_b, number(wanted, "diff_4S_4"), 1e-11);
  }
  const Separation& best = units.at(2).separation.value();
  EXPECT_EQ(best.best.cutoff, 0.9);
  EXPECT_EQ(best.p_family, 0.001);
  EXPECT_NEAR(best.random_mean, 0.22, 0.01);
  EXPECT_FALSE(best.special);
}

}  // namespace
}  // namespace coexkit::test
