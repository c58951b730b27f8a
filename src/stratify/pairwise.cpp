#include "stratify/pairwise.hpp"

#include <algorithm>
#include <cmath>

#include "formulas/ordered_sum.hpp"
#include "stratify/points.hpp"

namespace coexkit {

double squared_distance(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (std::size_t k = 0; k < a.size(); ++k) sum += (a[k] - b[k]) * (a[k] - b[k]);
  return sum;
}

// From the angles between the points, which are one matrix product. Where that would lose digits, directly.
SymmetricMatrix<double> distances_between(Runtime& runtime, MatrixView<double> points) {
  constexpr double kTooClose = 1e-3;
  constexpr double kNegligibleDistance = 1e-9;
  const Workers& workers = runtime.workers();
  Backend& backend = runtime.backend_for({Task::distances, points.rows(), points.cols()});
  const Matrix<double> rows(points);
  Matrix<double> unit(rows.rows(), rows.cols());
  std::vector<double> lengths(rows.rows());
  workers.for_rows(rows.rows(), rows.cols(), [&](Index i) {
    lengths[i] = norm_of(rows.row(i));
    for (Index k = 0; k < rows.cols(); ++k) unit(i, k) = lengths[i] > 0 ? rows(i, k) / lengths[i] : 0;
  });

  SymmetricMatrix<double> distances = backend.correlations(backend.upload(std::move(unit)));
  transform_entries(workers, distances, [&](Index i, Index j, double cosine) {
    const double squares = lengths[i] * lengths[i] + lengths[j] * lengths[j];
    const double squared = squares - 2 * lengths[i] * lengths[j] * cosine;
    return std::sqrt(squared > kTooClose * squares ? squared : squared_distance(rows.row(i), rows.row(j)));
  });
  const double least = kNegligibleDistance * std::ranges::max(entries_of(distances));
  transform_entries(workers, distances, [=](Index /*i*/, Index /*j*/, double d) { return d < least ? 0 : d; });
  return distances;
}

// Rows come a few at a time, so that reading down the triangle's columns uses whole cache lines.
void for_each_row(const Workers& workers, const SymmetricMatrix<double>& matrix,
                  const std::function<void(Index, std::span<double>)>& visit) {
  constexpr Index kRowsAtOnce = 16;
  workers.for_chunks(matrix.size(), kRowsAtOnce, [&](Index begin, Index end) {
    Matrix<double> rows(end - begin, matrix.size());
    for (Index j = begin; j < matrix.size(); ++j) {
      const double* column = matrix.lower_row(j).data();
      for (Index i = begin; i < std::min(end, j); ++i) rows(i - begin, j) = column[i];
    }
    for (Index i = begin; i < end; ++i) {
      std::ranges::copy(matrix.lower_row(i), rows.row(i - begin).begin());
      visit(i, rows.row(i - begin));
    }
  });
}

std::vector<double> sums_off_diagonal(const Workers& workers, const SymmetricMatrix<double>& matrix) {
  std::vector<double> sums(matrix.size());
  for_each_row(workers, matrix, [&](Index i, std::span<double> row) {
    row[i] = 0;
    sums[i] = formulas::ordered_sum(matrix.size(), [=](Index j) { return row[j]; });
  });
  return sums;
}

}  // namespace coexkit
