#pragma once

#include <cmath>
#include <span>
#include <string>

#include <coexkit/design.hpp>

#include "core/backend.hpp"
#include "core/workers.hpp"

// Genes by samples, in the forms that the backends' statistics take.
namespace coexkit {

/// @throws InvalidArgument if a value of these rows is missing or infinite.
void check_values(const Workers& workers, MatrixView<double> values, std::span<const std::string> names = {});

/// @throws InvalidArgument if there are no rows, and as check_values() does.
std::string digest_of_values(const Workers& workers, MatrixView<double> values);

/// Gene sets laid end to end.
struct SetMembers {
  std::vector<Index> rows;
  std::vector<Index32> ends;

  /// @throws InvalidArgument unless there are sets, each of `fewest` or more different rows below `genes`.
  SetMembers(const std::vector<std::vector<Index>>& sets, Index genes, Index fewest);

  [[nodiscard]] Index sets() const { return std::ssize(ends); }
  [[nodiscard]] Index size() const { return std::ssize(rows); }

  /// Of the sets and their genes' values, which it checks. Other genes do not count.
  [[nodiscard]] std::string digest_with(const Workers& workers, MatrixView<double> values) const;
};

/// A list as one row.
template <class T>
Buffer<T> upload_list(Backend& backend, const std::vector<T>& list) {
  return backend.upload(Matrix<T>(MatrixView<T>(list.data(), 1, std::ssize(list))));
}

/// A copy of some rows, each centred and of unit length, or zero if it is constant.
Matrix<double> unit_rows(const Workers& workers, MatrixView<double> values, std::span<const Index> rows);

/// In a paired design, each pair is centred first.
GenePanels upload_panels(const Workers& workers, Backend& backend, MatrixView<double> values, const Design& design);

/// How to test panels of this design.
TRequest t_request(const Design& design, Variance unpaired, Side side);

/// A unit row times this holds z-scores.
inline double unit_to_z(Index samples) { return std::sqrt(static_cast<double>(samples - 1)); }

/// `scale` times `values`, padded for score_svm().
Buffer<float> upload_scaled(Backend& backend, const Matrix<double>& values, double scale);

/// The z-scores of some rows, padded for score_svm().
/// @throws InvalidArgument as check_values() does.
Buffer<float> upload_z_scores(const Workers& workers, Backend& backend, MatrixView<double> values,
                              std::span<const Index> rows);

/// About what cross-validating one gene set costs.
double svm_multiply_adds(Index samples, int folds);

/// @throws InvalidArgument unless both groups are large enough, and the samples few enough, for an SVM.
void check_svm_design(const Design& design, Index samples);

}  // namespace coexkit
