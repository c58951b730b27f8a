#pragma once

#include <coexkit/correlation.hpp>

#include "core/backend.hpp"
#include "core/workers.hpp"

#pragma GCC visibility push(default)
namespace coexkit {

/// @throws InvalidArgument unless there is a row, and there are 2 columns.
void check_correlation_shape(MatrixView<double> values);

/// @throws InvalidArgument for such a shape, or a value that is not finite.
Matrix<double> checked_copy(const Workers& workers, MatrixView<double> values);

/// @throws InvalidArgument unless the cutoff is in (0, 1].
void check_cutoff(double cutoff);

/// Moves finite values into a backend and standardises their rows there.
Buffer<double> upload_unit_rows(Backend& backend, Matrix<double> values, Correlation correlation);

/// Brings the kept edges, and the rows that they came from, back to the host.
CorrelationNetwork download_network(Backend& backend, Thresholded thresholded, Buffer<double> unit_rows);

}  // namespace coexkit
#pragma GCC visibility pop
