#include <algorithm>
#include <numeric>

#include "network/neighbourhoods.hpp"
#include "support/inputs.hpp"
#include "support/reference.hpp"
#include "support/targets.hpp"

namespace coexkit::test {
namespace {

class NetworkOperations : public OnEveryTarget {
 protected:
  void expect_exact_edges(const Matrix<double>& unit, const std::vector<double>& cutoffs, bool absolute,
                          const Network* within = nullptr) {
    const Matrix<double> r = plain_product(unit.view(), unit.view().transposed());
    std::vector<Index> counts(cutoffs.size());
    Network edges(unit.rows());
    for (Index i = 0; i < unit.rows(); ++i) {
      for (Index j = 0; j < i; ++j) {
        if (within != nullptr && !within->linked(i, j)) continue;
        const double strength = absolute ? std::abs(r(i, j)) : r(i, j);
        for (std::size_t k = 0; k < cutoffs.size(); ++k) counts[k] += strength >= cutoffs[k] - 1e-12 ? 1 : 0;
        if (strength >= cutoffs[0] - 1e-12) edges.link(i, j);
      }
    }

    Backend& backend =
        backend_for({within != nullptr ? Task::supported_edges : Task::edges, unit.rows(), unit.cols()});
    const Buffer<double> rows = backend.upload(Matrix(unit.view()));
    const Buffer<BitWord> allowed =
        backend.upload(within != nullptr ? Matrix(within->bits().view()) : Matrix<BitWord>());
    ThresholdRequest request{cutoffs, absolute, false, within != nullptr ? &allowed : nullptr};
    EXPECT_EQ(backend.threshold(rows, request).counts, counts);
    request.keep_edges = true;
    Thresholded found = backend.threshold(rows, request);
    EXPECT_EQ(found.counts, counts);
    EXPECT_TRUE(std::ranges::equal(backend.download(std::move(found.edges)).values(), edges.bits().values()));
  }
};

TEST_P(NetworkOperations, Threshold) {
  for (const auto& [name, values] : matrix_cases()) {
    SCOPED_TRACE(name);
    expect_exact_edges(plain_unit_rows(values.view(), Correlation::pearson), {0.7}, false);
    expect_exact_edges(plain_unit_rows(values.view(), Correlation::spearman), {0.4, 0.4001, 0.8, 0.9, 1}, true);
  }
}

TEST_P(NetworkOperations, ThresholdWithinEarlierEdges) {
  const Network within = random_network(150, 0.5, 1);
  expect_exact_edges(plain_unit_rows(normal_matrix(150, 5, 2).view(), Correlation::pearson), {0.5, 0.9}, false,
                     &within);
}

// Every row lies at a chosen correlation from the first, from 1e-3 to 1e-11 either side of the cutoff.
TEST_P(NetworkOperations, ThresholdIsExactWhereLowPrecisionIsNot) {
  constexpr double kCutoff = 0.7;
  for (const Index cols : {5, 128, 2001}) {
    Matrix<double> unit = plain_unit_rows(normal_matrix(55, cols, cols).view(), Correlation::pearson);
    for (Index i = 1; i < unit.rows(); ++i) {
      const double wanted = kCutoff + (i % 2 == 0 ? 1 : -1) * std::pow(10.0, -3.0 - static_cast<double>(i % 9));
      const double now = std::inner_product(unit.row(0).begin(), unit.row(0).end(), unit.row(i).begin(), 0.0);
      const double scale = std::sqrt((1 - wanted * wanted) / (1 - now * now));
      for (Index j = 0; j < cols; ++j) unit(i, j) = wanted * unit(0, j) + scale * (unit(i, j) - now * unit(0, j));
    }
    expect_exact_edges(unit, {kCutoff}, false);
  }
}

// A screen that stops early must not lose the few related pairs among noise, even if only their last samples agree.
TEST_P(NetworkOperations, ThresholdFindsFewPairsAmongNoise) {
  for (const Index cols : {97, 501}) {
    Matrix<double> values = normal_matrix(130, cols, cols);
    for (Index i = 0; i < 40; ++i) {
      const double weight = (i % 2 == 0 ? 1 : -1) * (0.6 + 0.03 * static_cast<double>(i));
      for (Index j = i % 3 == 0 ? cols - 9 : 0; j < cols; ++j) {
        if (i % 3 == 0) values(i, j) *= 12;
        values(129 - 2 * i, j) += weight * values(i, j);
      }
    }
    const Matrix<double> unit = plain_unit_rows(values.view(), Correlation::pearson);
    expect_exact_edges(unit, {0.7}, false);
    expect_exact_edges(unit, {0.6, 0.75}, true);
  }
}

TEST_P(NetworkOperations, BooleanProduct) {
  std::vector<NetworkCase> cases = network_cases();
  cases.push_back({"several strips", random_network(2600, 0.001, 5)});
  for (const auto& [name, network] : cases) {
    Backend& backend = backend_for({Task::overlap, network.size()});
    const Buffer<BitWord> edges = backend.upload(Matrix(network.bits().view()));
    const Matrix<BitWord> reach =
        backend.download(backend.boolean_product(edges, backend.boolean_product(edges, edges)));

    const Matrix<char> plain = plain_reach(network, 3);
    Network expected(network.size());
    for (Index i = 0; i < network.size(); ++i) {
      for (Index j = 0; j < i; ++j) {
        if (plain(i, j) != 0) expected.link(i, j);
      }
    }
    EXPECT_TRUE(std::ranges::equal(reach.values(), expected.bits().values())) << name;
  }
}

TEST_P(NetworkOperations, Overlap) {
  for (const auto& [name, network] : network_cases()) {
    const Components components = find_components(network);
    const std::vector<Index> genes = row_order(components);
    for (const int steps : {0, 1, 2, 5}) {
      const Matrix<double> plain = plain_gtom(network, steps);
      Backend& backend = backend_for({Task::overlap, std::ssize(genes)});
      const auto overlap = backend.overlap(find_neighbourhoods(backend, Workers(1), network, components, steps));
      const auto gap = [&](Index i, Index j) { return overlap(i, j) - plain(genes[i], genes[j]); };
      EXPECT_TRUE(is_near(gap, Matrix(overlap.size(), overlap.size(), 0.0).view(), 0))
          << name << ", " << steps << " steps";
    }
  }
}

TEST_P(NetworkOperations, GroupSums) {
  for (const auto& [name, network] : network_cases()) {
    const Components components = find_components(network);
    const std::vector<Index> genes = row_order(components);
    const Index size = std::ssize(genes);
    for (const auto& [steps, count] : {std::pair<int, Index>(0, 1), {2, 7}}) {
      const Matrix<double> plain = plain_gtom(network, steps);
      std::vector<Index> groups;
      Matrix<double> expected(count, size, 0.0);
      for (Index i = 0; i < size; ++i) {
        groups.push_back(i * i % count);
        for (Index j = 0; j < i; ++j) expected(groups[i], j) += plain(genes[i], genes[j]);
      }
      Backend& backend = backend_for({Task::group_sums, size, count});
      const auto sums =
          backend.group_sums(find_neighbourhoods(backend, Workers(1), network, components, steps), groups, count);
      EXPECT_TRUE(is_near(sums, expected.view(), 0)) << name << ", " << steps << " steps";
    }
  }
}

RUN_ON_EVERY_TARGET(NetworkOperations);

}  // namespace
}  // namespace coexkit::test
