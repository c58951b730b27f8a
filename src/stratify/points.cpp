#include "stratify/points.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "formulas/ordered_sum.hpp"

namespace coexkit {

double norm_of(std::span<const double> values) {
  return std::sqrt(formulas::ordered_dot(values.data(), values.data(), std::ssize(values)));
}

Matrix<double> centred(Matrix<double> points) {
  std::vector<double> means(points.cols());
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index k = 0; k < points.cols(); ++k) means[k] += points(i, k) / static_cast<double>(points.rows());
  }
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index k = 0; k < points.cols(); ++k) points(i, k) -= means[k];
  }
  return points;
}

Matrix<double> scaled(Matrix<double> matrix, double factor) {
  for (double& value : matrix.values()) value *= factor;
  return matrix;
}

Matrix<double> of_unit_norm(Matrix<double> matrix) {
  const double norm = norm_of(matrix.values());
  return scaled(std::move(matrix), norm > 0 ? 1 / norm : 0);
}

Matrix<double> side_by_side(const Matrix<double>& left, const Matrix<double>& right) {
  Matrix<double> both(left.rows(), left.cols() + right.cols());
  for (Index i = 0; i < both.rows(); ++i)
    std::ranges::copy(right.row(i), std::ranges::copy(left.row(i), both.row(i).begin()).out);
  return both;
}

}  // namespace coexkit
