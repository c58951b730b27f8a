#include "support/reference.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <vector>

namespace coexkit::test {
namespace {

std::vector<long double> ranks_of(const std::vector<long double>& row) {
  std::vector<long double> ranks;
  for (const long double value : row) {
    const auto under = std::ranges::count_if(row, [=](long double other) { return other < value; });
    ranks.push_back(static_cast<long double>(2 * under + std::ranges::count(row, value) + 1) / 2);
  }
  return ranks;
}

}  // namespace

Matrix<double> plain_unit_rows(MatrixView<double> values, Correlation correlation) {
  Matrix<double> unit(values.rows(), values.cols(), 0.0);
  for (Index i = 0; i < values.rows(); ++i) {
    std::vector<long double> row(values.cols());
    for (Index j = 0; j < values.cols(); ++j) row[j] = values(i, j);
    if (std::ranges::min(row) == std::ranges::max(row)) continue;
    if (correlation == Correlation::spearman) row = ranks_of(row);
    const long double mean = std::reduce(row.begin(), row.end()) / static_cast<long double>(row.size());
    for (long double& value : row) value -= mean;
    const long double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0L));
    for (Index j = 0; j < values.cols(); ++j) unit(i, j) = static_cast<double>(row[j] / length);
  }
  return unit;
}

Matrix<double> plain_product(MatrixView<double> left, MatrixView<double> right) {
  Matrix<double> product(left.rows(), right.cols());
  for (Index i = 0; i < left.rows(); ++i) {
    for (Index j = 0; j < right.cols(); ++j) {
      long double sum = 0;
      for (Index k = 0; k < left.cols(); ++k) sum += static_cast<long double>(left(i, k)) * right(k, j);
      product(i, j) = static_cast<double>(sum);
    }
  }
  return product;
}

Matrix<double> plain_correlations(const Matrix<double>& values, const std::vector<Index>& genes, bool of_samples) {
  Matrix<double> rows(std::ssize(genes), values.cols());
  for (const auto [k, gene] : std::views::enumerate(genes))
    std::ranges::copy(values.row(gene), rows.row(k).begin());
  const Matrix<double> unit = of_samples ? plain_unit_rows(rows.view().transposed(), Correlation::spearman)
                                         : plain_unit_rows(rows.view(), Correlation::pearson);
  return plain_product(unit.view(), unit.view().transposed());
}

double plain_mean(const Matrix<double>& values, const std::vector<Index>& rows, const std::vector<Index>& cols,
                  bool with_diagonal) {
  double sum = 0;
  double count = 0;
  for (const Index i : rows) {
    for (const Index j : cols) {
      if (i == j && !with_diagonal) continue;
      sum += values(i, j);
      ++count;
    }
  }
  return sum / count;
}

Matrix<char> plain_reach(const Network& network, int steps) {
  Matrix<char> reach(network.size(), network.size(), 0);
  for (Index start = 0; start < network.size(); ++start) {
    std::vector<Index> frontier{start};
    for (int step = 0; step < steps && !frontier.empty(); ++step) {
      for (const Index gene : std::exchange(frontier, {})) {
        network.for_each_neighbour(gene, [&](Index next) {
          if (next != start && std::exchange(reach(start, next), 1) == 0) frontier.push_back(next);
        });
      }
    }
  }
  return reach;
}

Matrix<double> plain_gtom(const Network& network, int steps) {
  const Matrix<char> reach = plain_reach(network, steps);
  std::vector<double> sizes(network.size());
  for (Index i = 0; i < network.size(); ++i) sizes[i] = static_cast<double>(std::ranges::count(reach.row(i), 1));

  Matrix<double> overlap(network.size(), network.size(), 1.0);
  for (Index i = 0; i < network.size(); ++i) {
    for (Index j = 0; j < i; ++j) {
      const double edge = network.linked(i, j) ? 1 : 0;
      const int shared = std::inner_product(reach.row(i).begin(), reach.row(i).end(), reach.row(j).begin(), 0);
      overlap(i, j) = overlap(j, i) =
          steps == 0 ? edge : (shared + edge) / (std::min(sizes[i], sizes[j]) + 1 - edge);
    }
  }
  return overlap;
}

Matrix<double> plain_squared_distances(const Matrix<double>& overlap, std::span<const Index> genes,
                                       WardOn ward_on) {
  const auto squared_gap = [](double a, double b) { return (a - b) * (a - b); };
  Matrix<double> squares(std::ssize(genes), std::ssize(genes), 0.0);
  for (Index i = 0; i < squares.rows(); ++i) {
    for (Index j = 0; j < i; ++j) {
      const auto row = overlap.row(genes[i]);
      squares(i, j) = squares(j, i) =
          ward_on == WardOn::rows ? std::inner_product(row.begin(), row.end(), overlap.row(genes[j]).begin(), 0.0,
                                                       std::plus(), squared_gap)
                                  : squared_gap(1, row[genes[j]]);
    }
  }
  return squares;
}

testing::AssertionResult is_ward_tree(const Tree& tree, const Matrix<double>& squared_distances) {
  const Index leaves = squared_distances.rows();
  if (tree.leaves != leaves || std::ssize(tree.merges) != leaves - 1)
    return testing::AssertionFailure() << "wrong size";
  Matrix<double> d(squared_distances.view());
  std::vector<double> sizes(leaves, 1);
  std::map<Index, Index> row_of;  // For each open node.
  for (Index leaf = 0; leaf < leaves; ++leaf) row_of[leaf] = leaf;

  for (Index k = 0; k < leaves - 1; ++k) {
    const Merge& merge = tree.merges[k];
    const auto left = row_of.extract(merge.left);
    const auto right = row_of.extract(merge.right);
    if (!left || !right) return testing::AssertionFailure() << "merge " << k << " joins a node that is not open";
    const Index a = left.mapped();
    const Index b = right.mapped();
    const double slack = 1e-9 * (1 + d(a, b));
    if (!(std::abs(merge.height * merge.height - d(a, b)) <= slack) ||
        static_cast<double>(merge.size) != sizes[a] + sizes[b]) {
      return testing::AssertionFailure()
             << "merge " << k << " is at " << merge.height << ", not " << std::sqrt(d(a, b));
    }
    for (const auto& [node, c] : row_of) {
      if (std::min(d(a, c), d(b, c)) < d(a, b) - slack)
        return testing::AssertionFailure() << "node " << node << " is nearer in merge " << k;
      d(a, c) = d(c, a) = ((sizes[a] + sizes[c]) * d(a, c) + (sizes[b] + sizes[c]) * d(b, c) - sizes[c] * d(a, b)) /
                          (sizes[a] + sizes[b] + sizes[c]);
    }
    sizes[a] += sizes[b];
    row_of[leaves + k] = a;
  }
  return testing::AssertionSuccess();
}

}  // namespace coexkit::test
