#include "support/inputs.hpp"

#include <algorithm>
#include <cmath>

#include "stats/variates.hpp"
#include "support/reference.hpp"

namespace coexkit::test {
namespace {

// Rows load on one of three factors, either way round, so correlations spread over all of [-1, 1].
Matrix<double> correlated(Index rows, Index cols) {
  Matrix<double> values = normal_matrix(rows, cols, rows);
  const Matrix<double> factors = normal_matrix(3, cols, cols + 1000);
  auto random = seeded(7);
  for (Index i = 0; i < rows; ++i) {
    const double loading = 8 * random.uniform() - 3;
    for (Index j = 0; j < cols; ++j) values(i, j) += loading * factors(i % 3, j);
  }
  return values;
}

template <class Change>
Matrix<double> changed(Matrix<double> values, const Change& change) {
  for (Index i = 0; i < values.rows(); ++i) {
    for (Index j = 0; j < values.cols(); ++j) values(i, j) = change(values, i, j);
  }
  return values;
}

template <class Test>
Network network_where(Index size, const Test& is_linked) {
  Network network(size);
  for (Index a = 0; a < size; ++a) {
    for (Index b = 0; b < a; ++b) {
      if (is_linked(a, b)) network.link(a, b);
    }
  }
  return network;
}

}  // namespace

formulas::Random seeded(std::uint64_t seed) { return {seed, formulas::Stream::simulated_gene, ~std::uint64_t{0}}; }

Matrix<double> matrix_of(const std::vector<std::vector<double>>& rows) {
  Matrix<double> values(std::ssize(rows), std::ssize(rows.front()));
  for (Index i = 0; i < values.rows(); ++i) std::ranges::copy(rows[i], values.row(i).begin());
  return values;
}

Matrix<double> normal_matrix(Index rows, Index cols, std::uint64_t seed) {
  Matrix<double> values(rows, cols);
  auto random = seeded(seed);
  for (double& value : values.values()) value = draw_normal(random);
  return values;
}

Matrix<double> reflection(Index order, std::uint64_t seed) {
  const Matrix<double> axis = plain_unit_rows(normal_matrix(1, order, seed).view(), Correlation::pearson);
  return changed(Matrix<double>(order, order),
                 [&](auto& /*x*/, Index i, Index j) { return (i == j ? 1 : 0) - 2 * axis(0, i) * axis(0, j); });
}

std::vector<MatrixCase> matrix_cases() {
  std::vector<MatrixCase> cases;
  for (const auto& [rows, cols] : {std::pair(1, 2), {2, 3}, {49, 4}, {64, 32}, {201, 33}, {533, 9}, {25, 1101}}) {
    cases.push_back({std::to_string(rows) + " by " + std::to_string(cols), correlated(rows, cols)});
  }
  cases.push_back(
      {"ties", changed(correlated(97, 21), [](auto& x, Index i, Index j) { return std::round(x(i, j) / 2); })});
  cases.push_back({"constant rows", changed(correlated(70, 13),
                                            [](auto& x, Index i, Index j) { return i % 4 == 1 ? 0.1 : x(i, j); })});
  cases.push_back({"copies", changed(correlated(70, 13), [](auto& x, Index i, Index j) { return x(i % 5, j); })});
  cases.push_back({"extreme scales", changed(correlated(30, 17), [](auto& x, Index i, Index j) {
                     return i % 2 == 0 ? 1e-200 * x(i, j) : 1e95 * (1000 + x(i, j));
                   })});
  cases.push_back({"one spike", changed(correlated(40, 300),
                                        [](auto& x, Index i, Index j) { return j == i % 3 ? 1e5 : x(i, j); })});
  // The first samples alone would rule out every pair.
  cases.push_back({"late signal", changed(correlated(60, 300), [](auto& x, Index i, Index j) {
                     return j < 270 ? std::sin(static_cast<double>(i * j * j)) : 9 * x(i, j);
                   })});
  return cases;
}

Network random_network(Index size, double density, std::uint64_t seed) {
  auto random = seeded(seed);
  return network_where(size, [&](Index /*a*/, Index /*b*/) { return random.uniform() < density; });
}

std::vector<NetworkCase> network_cases() {
  auto random = seeded(3);
  std::vector<NetworkCase> cases;
  cases.push_back({"one edge", network_where(2, [](Index /*a*/, Index /*b*/) { return true; })});
  cases.push_back({"path", network_where(65, [](Index a, Index b) { return a == b + 1; })});
  cases.push_back({"star", network_where(64, [](Index /*a*/, Index b) { return b == 0; })});
  cases.push_back({"equal cliques", network_where(75, [](Index a, Index b) { return a % 5 == b % 5; })});
  cases.push_back({"pairs", network_where(70, [](Index a, Index b) { return a == b + 40; })});
  cases.push_back({"sparse", random_network(230, 0.006, 1)});
  cases.push_back({"dense", random_network(131, 0.3, 2)});
  cases.push_back({"uneven blocks", network_where(211, [&](Index a, Index b) {
                     return static_cast<Index>(std::cbrt(a)) == static_cast<Index>(std::cbrt(b)) &&
                            random.uniform() < 0.08;
                   })});
  return cases;
}

}  // namespace coexkit::test
