#include <Eigen/Core>

#include <coexkit/correlation.hpp>
#include <coexkit/cuda.hpp>

#include "cuda/card.cuh"
#include "support/files.hpp"

namespace coexkit::test {
namespace {

// Each holds the rows (1, 2, 4) and (3, 0, 8) in some form.
void expect_the_two_rows(const MatrixView<double>& view) {
  ASSERT_EQ(view.rows(), 2);
  EXPECT_THAT(Matrix(view).values(), testing::ElementsAre(1, 2, 4, 3, 0, 8));
  Context context;
  EXPECT_NEAR(correlate(context, view)(1, 0), 2 / std::sqrt(7), 1e-14);
}

template <class T>
void expect_every_host_form() {
  const Eigen::Matrix<T, 3, 4> padded{{9, 9, 9, 9}, {9, 1, 2, 4}, {9, 3, 0, 8}};
  const Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> by_row = padded.block(1, 1, 2, 3);
  const Eigen::MatrixX<T> samples_as_rows = by_row.transpose();
  const std::vector<T> by_column{1, 3, 2, 0, 4, 8};
  expect_the_two_rows(by_row);
  expect_the_two_rows(padded.block(1, 1, 2, 3));
  expect_the_two_rows(samples_as_rows.transpose());
  expect_the_two_rows({by_column, 2, 3, Order::column_major});
  expect_the_two_rows(MatrixView<double>(by_column, 3, 2).transposed());
  expect_the_two_rows({by_row.data(), 2, 3});
  expect_the_two_rows({&padded(1, 1), 2, 3, 1, 3});
}

TEST(InputForms, Doubles) { expect_every_host_form<double>(); }

TEST(InputForms, Floats) { expect_every_host_form<float>(); }

TEST(InputForms, DoublesAreNotCopied) {
  const Eigen::MatrixXd values = Eigen::MatrixXd::Zero(3, 4);
  EXPECT_EQ(&MatrixView<double>(values.rightCols(2))(1, 1), &values(1, 3));
}

TEST(InputForms, WidenedFloatsOutliveTheirSource) {
  const MatrixView<double> view = MatrixView<double>(std::vector<float>{1, 3, 2, 0, 4, 8}, 3, 2).transposed();
  expect_the_two_rows(view);
}

TEST(InputForms, AVectorOfTheWrongSizeIsRefused) {
  EXPECT_THAT([] { MatrixView<double>(std::vector<double>(5), 2, 3); }, refuses("needs 6 values, and has 5"));
}

TEST(InputForms, DeviceMemory) {
  const Workers workers(1);
  gpu::Card card(0, std::nullopt, workers);
  const std::vector<float> pitched{1, 2, 4, 9, 3, 0, 8};
  const Buffer<float> values = card.copy_of<float>(pitched);
  expect_the_two_rows(from_device(values.data(), 2, 3, 4, 1, card.stream()));
}

}  // namespace
}  // namespace coexkit::test
