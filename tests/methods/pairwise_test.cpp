#include <gmock/gmock.h>

#include <cmath>

#include <coexkit/pairwise.hpp>

#include "core/arithmetic.hpp"
#include "support/inputs.hpp"
#include "support/targets.hpp"

namespace coexkit::test {
namespace {

using testing::NanSensitiveDoubleNear;

TEST(Pairwise, AgreesWithR) {
  const Matrix<double> values = matrix_of({{1, 2, kNan, 4, 7, 2, 9},
                                           {3, kNan, 1, 1, 8, 5, 6},
                                           {kNan, 4, 4, 0.5, kNan, 3, 1},
                                           {5, kNan, 2, kNan, 5, 5, kNan}});
  // The lower triangle of cor(t(values), use = "pairwise.complete.obs", method = ...) in R 4.2.
  const std::vector<std::pair<Correlation, std::vector<double>>> expected{
      {Correlation::pearson,
       {1, 0.583546163022869, 1, -0.679389312977099, -0.163032514689962, 1, kNan, 0.725589243841732, -1, 1}},
      {Correlation::spearman,
       {1, 0.6, 1, -0.737864787372622, -0.105409255338946, 1, kNan, 0.774596669241483, -1, 1}}};
  Context context;
  for (const auto& [correlation, triangle] : expected) {
    const SymmetricMatrix<double> found = correlate_pairwise(context, values.view(), {correlation});
    EXPECT_THAT(std::vector(found.data(), found.data() + triangle.size()),
                testing::Pointwise(NanSensitiveDoubleNear(1e-13), triangle));
    EXPECT_THAT(correlate_pairwise(context, values.view(), {correlation, 5})(2, 0), testing::IsNan());
  }
}

// Of two rows, by the dense method on the columns that they share.
double by_complete_columns(Context& cpu, const Matrix<double>& values, Index i, Index j, Correlation correlation) {
  std::vector<std::vector<double>> rows(2);
  for (Index k = 0; k < values.cols(); ++k) {
    if (std::isnan(values(i, k)) || std::isnan(values(j, k))) continue;
    rows[0].push_back(values(i, k));
    rows[1].push_back(values(j, k));
  }
  if (rows[0].size() < 2) return kNan;
  const SymmetricMatrix<double> r = correlate(cpu, matrix_of(rows).view(), {correlation});
  return r(0, 0) * r(1, 1) == 0 ? kNan : r(1, 0);
}

using PairwiseOn = OnEveryTarget;

TEST_P(PairwiseOn, EachPairUsesItsSharedColumns) {
  Matrix<double> values = normal_matrix(27, 21, 5);
  const Matrix<double> draws = normal_matrix(27, 21, 6);
  for (Index i = 0; i < values.rows(); ++i) {
    for (Index j = 0; j < values.cols(); ++j) {
      if (i % 3 == 0) values(i, j) = std::round(values(i, j));
      if (i % 5 == 0 && j == i % 21) values(i, j) = 1e9;
      if (draws(i, j) > 2 - fraction(i, 8)) values(i, j) = kNan;
    }
  }
  Context cpu({.device = Device::cpu, .threads = 1});
  for (const Correlation correlation : {Correlation::pearson, Correlation::spearman}) {
    const SymmetricMatrix<double> found = correlate_pairwise(context(), values.view(), {correlation});
    for (Index i = 0; i < values.rows(); ++i) {
      for (Index j = 0; j <= i; ++j) {
        ASSERT_THAT(found(i, j), NanSensitiveDoubleNear(by_complete_columns(cpu, values, i, j, correlation), 1e-10))
            << i << ", " << j;
      }
    }
  }
}

RUN_ON_EVERY_TARGET(PairwiseOn);

}  // namespace
}  // namespace coexkit::test
