#include "stratify/blocks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/refuse.hpp"
#include "formulas/ties.hpp"
#include "stratify/leading.hpp"
#include "stratify/pairwise.hpp"
#include "stratify/points.hpp"

namespace coexkit {
namespace {

constexpr Index kDimensions = 10;
constexpr double kNegligible = 1e-9;

// The normalised similarity, without the eigenvector that only reflects degrees.
Matrix<double> deflated(const Workers& workers, const SymmetricMatrix<double>& similarity) {
  std::vector<double> roots = sums_off_diagonal(workers, similarity);
  const double total = std::accumulate(roots.begin(), roots.end(), 0.0);
  for (double& root : roots) root = std::sqrt(root);
  Matrix<double> square(similarity.size(), similarity.size());
  for_each_row(workers, similarity, [&](Index i, std::span<double> row) {
    row[i] = 0;
    for (Index j = 0; j < square.cols(); ++j) {
      const double both = roots[i] * roots[j];
      square(i, j) = both > 0 ? row[j] / both - both / total : 0;
    }
  });
  return square;
}

Matrix<double> of_unit_spread(Runtime& runtime, Matrix<double> block) {
  const double largest = std::sqrt(principal_axes(runtime, Matrix(block.view()), 1).values.front());
  return scaled(std::move(block), largest > 0 ? 1 / largest : 0);
}

}  // namespace

Blocks molecular_block(Runtime& runtime, const SymmetricMatrix<double>& similarity) {
  runtime.check({Task::spectrum, similarity.size()});
  const auto [values, vectors] =
      leading_eigenpairs(runtime, deflated(runtime.workers(), similarity), kDimensions + 1);
  const double floor = std::max(values.back(), 0.0);
  if (values.front() - floor < kNegligible) {
    refuse(
        "the patients' similarity is in too many separate pieces to give groups; use --kernel exponential and "
        "--join fusion, or more --neighbours");
  }
  Matrix<double> points(similarity.size(), kDimensions);
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index k = 0; k < kDimensions; ++k) points(i, k) = vectors(k, i) * std::max(values[k] - floor, 0.0);
    const double length = norm_of(points.row(i));
    for (double& value : points.row(i)) value = length < kNegligible ? 0 : value / length;
  }
  return {.molecular = of_unit_spread(runtime, centred(std::move(points))),
          .has_one_split = values[0] - values[1] > (values.front() - values.back()) / 2};
}

std::vector<Index> impute_levels(const Partition& partition, const SymmetricMatrix<double>& similarity) {
  const std::vector<Index>& labels = partition.labels;
  // Ties go to the level that appears first.
  const auto heaviest = [&](const auto& weight_of) {
    std::vector<double> sums(partition.levels.size() + 1);
    for (Index j = 0; j < similarity.size(); ++j) sums[labels[j]] += labels[j] > 0 ? weight_of(j) : 0;
    formulas::Strongest found;
    for (Index j = 0; j < similarity.size(); ++j) found.consider(sums[labels[j]], j);
    return found.item < 0 ? 0 : labels[found.item];
  };
  const Index commonest = heaviest([](Index /*j*/) { return 1.0; });
  std::vector<Index> imputed(labels.size());
  for (Index i = 0; i < similarity.size(); ++i) {
    if (labels[i] > 0) continue;
    const Index nearest = heaviest([&](Index j) { return similarity(i, j); });
    imputed[i] = nearest > 0 ? nearest : commonest;
  }
  return imputed;
}

Blocks with_clinical_block(Runtime& runtime, const Blocks& molecular, std::span<const Partition> partitions,
                           std::span<const std::vector<Index>> imputed, double weight) {
  const Index patients = molecular.molecular.rows();
  Matrix<double> block(patients, 0);
  for (std::size_t k = 0; k < partitions.size(); ++k) {
    Matrix<double> indicators(patients, std::ssize(partitions[k].levels), 0.0);
    for (Index i = 0; i < patients; ++i) indicators(i, partitions[k].labels[i] + imputed[k][i] - 1) = 1;
    block = side_by_side(block, of_unit_norm(centred(std::move(indicators))));
  }
  return {scaled(Matrix(molecular.molecular.view()), std::sqrt(1 - weight)),
          scaled(of_unit_spread(runtime, std::move(block)), std::sqrt(weight))};
}

}  // namespace coexkit
