#pragma once

#include <span>

#include <coexkit/matrix.hpp>

// Points as the rows of a matrix.
namespace coexkit {

/// Euclidean.
double norm_of(std::span<const double> values);

/// With a mean of 0 in each column.
Matrix<double> centred(Matrix<double> points);

/// The matrix times a factor.
Matrix<double> scaled(Matrix<double> matrix, double factor);

/// The matrix over its Frobenius norm.
Matrix<double> of_unit_norm(Matrix<double> matrix);

/// The columns of one, then of the other, which may have none.
Matrix<double> side_by_side(const Matrix<double>& left, const Matrix<double>& right);

}  // namespace coexkit
