#pragma once

#include <span>
#include <vector>

#include "core/batches.hpp"

// The statistics of two groups as their definitions read, in double.
namespace coexkit::test::reference {

struct StudentT {
  double t = 0;
  double df = 0;
};

/// A minus B. Pairs are consecutive samples.
StudentT t_test(std::span<const double> values, std::span<const Label> labels, Variance variance);

/// |mean in A - mean in B| of atanh(r) over the pairs of some columns.
double correlation_gap(const Matrix<double>& columns, IndexRange members, std::span<const Label> labels);

/// Held-out decision values of an SVM on all rows of `z`.
std::vector<double> svm_decisions(const Matrix<double>& z, std::span<const Label> labels,
                                  std::span<const Index32> folds);

}  // namespace coexkit::test::reference
