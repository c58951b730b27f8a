#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <span>
#include <vector>

#include <coexkit/correlation.hpp>
#include <coexkit/tree.hpp>
#include <coexkit/ward.hpp>

// Plain loops from the definitions, sharing no code with the library.
namespace coexkit::test {

Matrix<double> plain_unit_rows(MatrixView<double> values, Correlation correlation);

Matrix<double> plain_product(MatrixView<double> left, MatrixView<double> right);

/// Pearson's between some genes, or Spearman's between the samples on those genes.
Matrix<double> plain_correlations(const Matrix<double>& values, const std::vector<Index>& genes, bool of_samples);

double plain_mean(const Matrix<double>& values, const std::vector<Index>& rows, const std::vector<Index>& cols,
                  bool with_diagonal = false);

/// The places that hold this label.
template <class Labels>
std::vector<Index> labelled(const Labels& labels, Index label) {
  std::vector<Index> found;
  for (Index k = 0; k < std::ssize(labels); ++k) {
    if (labels[k] == label) found.push_back(k);
  }
  return found;
}

/// Entry (i, j) is 1 if j is within `steps` edges of i, and is not i.
Matrix<char> plain_reach(const Network& network, int steps);

Matrix<double> plain_gtom(const Network& network, int steps);

/// The squared distances between these genes, given all of T.
Matrix<double> plain_squared_distances(const Matrix<double>& overlap, std::span<const Index> genes, WardOn ward_on);

/// Replays a tree: each merge must join mutual nearest clusters, at the height that it states.
testing::AssertionResult is_ward_tree(const Tree& tree, const Matrix<double>& squared_distances);

/// Is `actual(i, j)` within `tolerance` (1 + |expected|) of every expected entry?
template <class Actual>
testing::AssertionResult is_near(const Actual& actual, MatrixView<double> expected, double tolerance) {
  for (Index i = 0; i < expected.rows(); ++i) {
    for (Index j = 0; j < expected.cols(); ++j) {
      if (std::abs(actual(i, j) - expected(i, j)) <= tolerance * (1 + std::abs(expected(i, j)))) continue;
      return testing::AssertionFailure()
             << "entry (" << i << ", " << j << ") is " << actual(i, j) << ", not " << expected(i, j);
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace coexkit::test
