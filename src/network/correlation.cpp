#include "network/correlation.hpp"

#include <cmath>
#include <utility>

#include "core/refuse.hpp"
#include "formulas/correlation.hpp"
#include "formulas/ordered_sum.hpp"
#include "prepare/measurements.hpp"
#include "runtime/runtime.hpp"

namespace coexkit {

void check_correlation_shape(MatrixView<double> values) {
  if (values.rows() < 1 || values.cols() < 2) {
    refuse("the matrix is {} by {}; correlation needs a row and at least 2 columns", values.rows(), values.cols());
  }
}

Matrix<double> checked_copy(const Workers& workers, MatrixView<double> values) {
  check_correlation_shape(values);
  Matrix<double> copy(values.rows(), values.cols());
  workers.for_rows(copy.rows(), copy.cols(), [&](Index i) {
    for (Index j = 0; j < copy.cols(); ++j) {
      copy(i, j) = values(i, j);
      if (std::abs(copy(i, j)) <= kLargestValue) continue;
      refuse("row {}, column {} is {}; values must be finite and within {} (prepare() fills gaps)", i + 1, j + 1,
             copy(i, j), kLargestValue);
    }
  });
  return copy;
}

void check_cutoff(double cutoff) {
  if (cutoff > 0 && cutoff <= 1) return;
  refuse("--cutoff is {}; it must be above 0 and at most 1 (--absolute links opposed genes too)", cutoff);
}

Buffer<double> upload_unit_rows(Backend& backend, Matrix<double> values, Correlation correlation) {
  Buffer<double> rows = backend.upload(std::move(values));
  backend.standardise(rows, correlation);
  return rows;
}

CorrelationNetwork download_network(Backend& backend, Thresholded thresholded, Buffer<double> unit_rows) {
  return {Network(backend.download(std::move(thresholded.edges))), thresholded.counts.front(),
          backend.download(std::move(unit_rows))};
}

double CorrelationNetwork::correlation(Index a, Index b) const {
  const double dot = formulas::ordered_dot(&unit_rows(a, 0), &unit_rows(b, 0), unit_rows.cols());
  return a == b ? formulas::as_self_correlation(dot) : formulas::as_correlation(dot);
}

SymmetricMatrix<double> correlate(Context& context, MatrixView<double> values, const CorrelateOptions& options) {
  Runtime& runtime = context.runtime();
  const Stage stage(runtime, "correlate");
  Backend& backend = runtime.backend_for({Task::correlations, values.rows(), values.cols()});
  return backend.correlations(
      upload_unit_rows(backend, checked_copy(runtime.workers(), values), options.correlation));
}

CorrelationNetwork correlation_network(Context& context, MatrixView<double> values, const NetworkOptions& options) {
  check_cutoff(options.cutoff);
  Runtime& runtime = context.runtime();
  const Stage stage(runtime, "edges");
  Backend& backend = runtime.backend_for({Task::edges, values.rows(), values.cols()});
  Buffer<double> rows = upload_unit_rows(backend, checked_copy(runtime.workers(), values), options.correlation);
  Thresholded found =
      backend.threshold(rows, {.cutoffs = {&options.cutoff, 1}, .absolute = options.absolute, .keep_edges = true});
  return download_network(backend, std::move(found), std::move(rows));
}

}  // namespace coexkit
