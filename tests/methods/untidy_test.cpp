#include <coexkit/survey.hpp>

#include "core/arithmetic.hpp"
#include "prepare/sample_table.hpp"
#include "support/files.hpp"
#include "support/inputs.hpp"

namespace coexkit::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using Names = std::vector<std::string>;

TEST(Scales, ValuesThatContradictOneAreRefused) {
  const auto checking = [](const std::vector<double>& row, Scale scale) {
    return [=] {
      Context context;
      check_scale(context, {matrix_of({row}).view(), scale});
    };
  };
  EXPECT_THAT(checking({0, 3, 36, kNan}, Scale::log2), refuses("look like --scale counts"));
  EXPECT_THAT(checking({0.5, 3, 800.5}, Scale::log2), refuses("look like --scale linear"));
  EXPECT_THAT(checking({0, 0, 0, 7.5, 11.25}, Scale::counts), refuses("look like --scale log2"));
  EXPECT_THAT(checking({-1.5, 0.25, 2}, Scale::linear), refuses("small and signed"));
  EXPECT_NO_THROW(checking({-2, 0, 1, 2}, Scale::log2)());
  EXPECT_NO_THROW(checking({0.5, 17.25, 9000.5}, Scale::counts)());
  EXPECT_NO_THROW(checking({-160.5, 17.25, 9000.5}, Scale::linear)());
}

TEST(Survey, FindsTheSamplesThatStandOut) {
  Matrix<double> values = normal_matrix(400, 20, 1);
  Context context;
  for (Index i = 0; i < values.rows(); ++i) {
    for (double& value : values.row(i)) value += fraction(i, 40);
  }
  EXPECT_THAT(survey(context, values.view()).outliers, testing::IsEmpty());
  for (Index i = 0; i < values.rows(); ++i) {
    values(i, 3) = 10 - values(i, 3);
    values(i, 7) += 3;
    if (i % 4 == 0) values(i, 11) = kNan;
  }
  const Survey found = survey(context, values.view());
  EXPECT_EQ(found.missing, 100);
  EXPECT_EQ(found.likely_scale, Scale::log2);
  using testing::_;
  EXPECT_THAT(found.outliers,
              ElementsAre(FieldsAre(3, SampleFigure::correlation, _, _), FieldsAre(7, SampleFigure::level, _, _),
                          FieldsAre(11, SampleFigure::missing, 0.25, 0)));
}

// Each sample's name in a table of these keys.
Names joined(const Names& samples, const Names& keys, std::optional<NameMatch> match) {
  TextTable table{"table", {"id"}, {}, match};
  for (const std::string& key : keys) table.rows.push_back({key});
  return SampleTable(table, samples).column("id");
}

TEST(SampleNames, AlteredOnesAreJoinedOnlyOnRequest) {
  const Names samples{"X01005", "LAL.4", "run/s3.bam", "same"};
  const Names keys{"01005", "LAL-4", "s3", "same"};
  EXPECT_THAT([&] { joined(samples, keys, {}); },
              refuses("has 'X01005', 'LAL.4', 'run/s3.bam' where it has '01005'"));
  EXPECT_EQ(joined(samples, keys, NameMatch::loose), keys);
  EXPECT_THAT(joined(samples, keys, NameMatch::exact), ElementsAre("", "", "", "same"));
  EXPECT_THAT(joined({"a.b", "a_b", "c"}, {"a-b", "c"}, NameMatch::loose), ElementsAre("", "", "c"));
}

TEST(SampleNames, APatientIsThePrimaryTumour) {
  const Names samples{"TCGA-A1-AAAA-11A-11R", "TCGA-A1-AAAA-06A-11R", "TCGA.A1.AAAA.01A.11R",
                      "TCGA-A1-BBBB-11A-11R"};
  EXPECT_THAT(joined(samples, {"TCGA-A1-AAAA", "TCGA-A1-BBBB"}, NameMatch::loose),
              ElementsAre("", "", "TCGA-A1-AAAA", ""));
  EXPECT_THAT(joined(samples, {"TCGA-A1-AAAA-01", "TCGA-A1-AAAA-11B-22D", "TCGA-A1-BBBB-01"}, NameMatch::loose),
              ElementsAre("TCGA-A1-AAAA-11B-22D", "", "TCGA-A1-AAAA-01", ""));
  EXPECT_THAT(joined({"TCGA-A1-AAAA"}, {"TCGA-A1-AAAA-11", "TCGA-A1-AAAA-01"}, NameMatch::loose),
              ElementsAre("TCGA-A1-AAAA-01"));
}

}  // namespace
}  // namespace coexkit::test
