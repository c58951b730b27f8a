#include "stratify/features.hpp"

#include <algorithm>
#include <cmath>

#include "network/correlation.hpp"
#include "permute/gene_data.hpp"
#include "prepare/rows.hpp"
#include "stratify/leading.hpp"
#include "stratify/points.hpp"

namespace coexkit {
namespace {

Matrix<double> component_scores(Runtime& runtime, const Matrix<double>& values) {
  constexpr Index kRows = 1000;
  constexpr Index kComponents = 10;
  const Workers& workers = runtime.workers();
  const auto [variances, axes] = principal_axes(
      runtime, unit_rows(workers, values.view(), most_variable(workers, values, kRows)), kComponents);
  Matrix<double> scores(values.cols(), axes.rows());
  for (Index i = 0; i < scores.rows(); ++i) {
    for (Index k = 0; k < scores.cols(); ++k) scores(i, k) = axes(k, i) * std::sqrt(variances[k]);
  }
  return of_unit_norm(std::move(scores));
}

// Eigengenes are centred and equally long, so they are z-scores up to a factor.
Matrix<double> eigengene_block(std::span<const EigengeneModule> modules, Index patients) {
  Matrix<double> block(patients, modules.size() < kFewestModules ? 0 : std::ssize(modules));
  for (Index i = 0; i < patients; ++i) {
    for (Index k = 0; k < block.cols(); ++k) block(i, k) = modules[k].eigengene[i];
  }
  return of_unit_norm(std::move(block));
}

}  // namespace

double structure_of(Runtime& runtime, const Matrix<double>& values) {
  const Stage stage(runtime, "structure check");
  Backend& backend = runtime.backend_for({Task::partners, values.rows(), values.cols()});
  Matrix<double> ranks = backend.download(upload_unit_rows(backend, Matrix(values.view()), Correlation::spearman));
  const auto rows = static_cast<double>(values.rows());
  const auto cols = static_cast<double>(values.cols());
  const double noise = std::sqrt(rows) + std::sqrt(cols);
  return (cols - 1) * principal_axes(runtime, centred(std::move(ranks)), 1).values.front() / (noise * noise);
}

Matrix<double> features_of(Runtime& runtime, const Matrix<double>& values, std::span<const EigengeneModule> modules,
                           Features kind) {
  const Stage stage(runtime, "features");
  if (kind == Features::rows) {
    const Matrix<double> unit = unit_rows(runtime.workers(), values.view(), all_indices(values.rows()));
    return scaled(Matrix(unit.view().transposed()), unit_to_z(values.cols()));
  }
  Matrix<double> eigengenes = eigengene_block(modules, values.cols());
  if (kind == Features::eigengenes) return eigengenes;
  return side_by_side(component_scores(runtime, values), eigengenes);
}

}  // namespace coexkit
