#include <algorithm>
#include <cstring>
#include <numeric>

#include "formulas/correlation.hpp"
#include "formulas/ordered_sum.hpp"
#include "network/correlation.hpp"
#include "support/inputs.hpp"
#include "support/reference.hpp"
#include "support/targets.hpp"

namespace coexkit::test {
namespace {

using DenseOperations = OnEveryTarget;

// On a GPU, it passes through the pinned buffers several times.
TEST_P(DenseOperations, ALargeMatrixComesBackWhole) {
  Matrix<Index> values(3001, 3001);
  std::ranges::iota(values.values(), 0);
  Backend& backend = backend_for({Task::correlations, 3001, 3001});
  const Matrix<Index> returned = backend.download(backend.upload(Matrix(values.view())));
  EXPECT_EQ(std::memcmp(returned.data(), values.data(), values.values().size_bytes()), 0);
}

TEST_P(DenseOperations, Standardise) {
  for (const auto& [name, values] : matrix_cases()) {
    for (const auto correlation : {Correlation::pearson, Correlation::spearman}) {
      Backend& backend = backend_for({Task::edges, values.rows(), values.cols()});
      const auto unit = backend.download(upload_unit_rows(backend, Matrix(values.view()), correlation));
      EXPECT_TRUE(is_near(unit, plain_unit_rows(values.view(), correlation).view(), 1e-13)) << name;
    }
  }
}

TEST_P(DenseOperations, RanksTellApartWhatFloatsCannot) {
  const Matrix<double> values = matrix_of({{1 + 3e-12, 1e90, 1, 1e-80, 1 + 1e-12, 1e80, -1e-80, 1}});
  Backend& backend = backend_for({Task::edges, 1, values.cols()});
  EXPECT_TRUE(is_near(backend.download(upload_unit_rows(backend, Matrix(values.view()), Correlation::spearman)),
                      plain_unit_rows(values.view(), Correlation::spearman).view(), 1e-13));
}

TEST_P(DenseOperations, StandardiseGivesTheSameBitsEverywhere) {
  for (auto& [name, values] : matrix_cases()) {
    Backend& backend = backend_for({Task::edges, values.rows(), values.cols()});
    const auto unit = backend.download(upload_unit_rows(backend, Matrix(values.view()), Correlation::pearson));
    for (Index i = 0; i < values.rows(); ++i)
      formulas::standardise_row(formulas::OneThread(), &values(i, 0), values.cols());
    EXPECT_TRUE(is_near(unit, values.view(), 0)) << name;
  }
}

TEST_P(DenseOperations, Correlations) {
  for (const auto& [name, values] : matrix_cases()) {
    const Matrix<double> unit = plain_unit_rows(values.view(), Correlation::pearson);
    Backend& backend = backend_for({Task::correlations, unit.rows(), unit.cols()});
    const SymmetricMatrix<double> r = backend.correlations(backend.upload(Matrix(unit.view())));
    EXPECT_TRUE(is_near(r, plain_product(unit.view(), unit.view().transposed()).view(), 1e-13)) << name;
    for (Index i = 0; i < r.size(); ++i) {
      ASSERT_TRUE(r(i, i) == 0 || r(i, i) == 1) << name;
      ASSERT_TRUE(std::ranges::all_of(r.lower_row(i), [](double value) { return std::abs(value) <= 1; })) << name;
    }
  }
}

MatrixView<double> view_of(const Matrix<double>& values, bool flipped) {
  return flipped ? values.view().transposed() : values.view();
}

TEST_P(DenseOperations, Product) {
  for (const auto [rows, depth, cols] : {std::array<Index, 3>{1, 1, 1}, {1, 9, 5}, {7, 1, 3}, {33, 65, 17}}) {
    for (const auto& [flip_left, flip_right] :
         {std::pair(false, false), {false, true}, {true, false}, {true, true}}) {
      const auto left = flip_left ? normal_matrix(depth, rows, 1) : normal_matrix(rows, depth, 1);
      const auto right = flip_right ? normal_matrix(cols, depth, 2) : normal_matrix(depth, cols, 2);
      Backend& backend = backend_for({Task::low_rank, 65, 65});
      const auto product = backend.download(backend.product({backend.upload(Matrix(left.view())), flip_left},
                                                            {backend.upload(Matrix(right.view())), flip_right}));
      EXPECT_TRUE(
          is_near(product, plain_product(view_of(left, flip_left), view_of(right, flip_right)).view(), 1e-13));
    }
  }
}

TEST_P(DenseOperations, ProductWithOwnTranspose) {
  const Matrix<double> values = normal_matrix(70, 37, 3);
  for (const bool flipped : {false, true}) {
    Backend& backend = backend_for({Task::low_rank, 70, 70});
    const Buffer<double> x = backend.upload(Matrix(values.view()));
    EXPECT_TRUE(is_near(backend.download(backend.product({x, flipped}, {x, !flipped})),
                        plain_product(view_of(values, flipped), view_of(values, !flipped)).view(), 1e-13));
  }
}

TEST_P(DenseOperations, TopEigenpairs) {
  for (const auto& [order, count] : {std::pair<Index, Index>(1, 1), {6, 0}, {6, 6}, {45, 11}}) {
    // The eigenvalues are 0, 1, 2, ...
    const Matrix<double> q = reflection(order, 4);
    Matrix<double> scaled(q.view());
    for (Index i = 0; i < order; ++i) {
      for (double& value : scaled.row(i)) value *= static_cast<double>(i);
    }
    Backend& backend = backend_for({Task::low_rank, order, order});
    const Eigenpairs pairs = backend.top_eigenpairs(backend.upload(plain_product(q.view(), scaled.view())), count);

    ASSERT_EQ(std::ssize(pairs.values), count);
    const Matrix<double> cosines = plain_product(pairs.vectors.view(), q.view());
    for (Index k = 0; k < count; ++k) {
      EXPECT_NEAR(pairs.values[k], static_cast<double>(order - 1 - k), 1e-11);
      EXPECT_NEAR(std::abs(cosines(k, order - 1 - k)), 1, 1e-11);
    }
  }
}

RUN_ON_EVERY_TARGET(DenseOperations);

}  // namespace
}  // namespace coexkit::test
