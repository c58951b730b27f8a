#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <coexkit/matrix.hpp>
#include <coexkit/network.hpp>
#include <coexkit/symmetric_matrix.hpp>

#include "formulas/random.hpp"

// Seeded inputs of awkward shapes.
namespace coexkit::test {

formulas::Random seeded(std::uint64_t seed);

Matrix<double> matrix_of(const std::vector<std::vector<double>>& rows);

Matrix<double> normal_matrix(Index rows, Index cols, std::uint64_t seed);

/// A dense symmetric matrix that is its own inverse. It turns a diagonal matrix into one with the same eigenvalues.
Matrix<double> reflection(Index order, std::uint64_t seed);

struct MatrixCase {
  std::string name;
  Matrix<double> values;
};

/// Correlated rows in odd sizes, with ties, constant rows, copies and extreme scales.
std::vector<MatrixCase> matrix_cases();

struct NetworkCase {
  std::string name;
  Network network;
};

Network random_network(Index size, double density, std::uint64_t seed);

/// Sparse, dense and regular networks, with isolated genes and many components.
std::vector<NetworkCase> network_cases();

}  // namespace coexkit::test
