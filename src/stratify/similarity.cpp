#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include <coexkit/similarity.hpp>

#include "core/refuse.hpp"
#include "formulas/elementary.hpp"
#include "prepare/measurements.hpp"
#include "stats/quantile.hpp"
#include "stratify/checks.hpp"
#include "stratify/cuts.hpp"
#include "stratify/pairwise.hpp"
#include "stratify/points.hpp"

namespace coexkit {
namespace {

void apply_exponential_kernel(const Workers& workers, SymmetricMatrix<double>& distances, Index neighbours,
                              double mu) {
  constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
  constexpr double kPeak = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  std::vector<double> reach(distances.size());
  for_each_row(workers, distances, [&](Index i, std::span<double> row) {
    // The nearest is the patient itself, at 0.
    const auto end = row.begin() + neighbours + 1;
    std::partial_sort(row.begin(), end, row.end());
    reach[i] = kEpsilon + std::accumulate(row.begin(), end, 0.0) / static_cast<double>(neighbours);
  });
  transform_entries(workers, distances, [mu, reaches = reach.data()](Index i, Index j, double d) {
    const double narrowness = 1 / (mu * ((reaches[i] + reaches[j] + d) / 3 + kEpsilon));
    return formulas::exp(-0.5 * (d * narrowness) * (d * narrowness)) * narrowness * kPeak;
  });
}

void apply_density_kernel(const Workers& workers, SymmetricMatrix<double>& distances,
                          std::span<const Index> clusters) {
  std::vector<double> positive;
  std::ranges::copy_if(entries_of(distances), std::back_inserter(positive), [](double d) { return d > 0; });
  const double width = positive.empty() ? 1 : median(positive);
  std::vector<double> density(distances.size());
  for_each_row(workers, distances, [&](Index i, std::span<double> row) {
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (clusters[j] == clusters[i]) density[i] += formulas::exp(-0.5 * (row[j] / width) * (row[j] / width));
    }
    density[i] /= static_cast<double>(std::ranges::count(clusters, clusters[i]));
  });
  transform_entries(workers, distances, [&](Index i, Index j, double /*d*/) {
    if (i == j) return 1.0;
    return clusters[i] == clusters[j] ? density[i] * density[j] : 0;
  });
}

void check_features(MatrixView<double> features) {
  if (features.cols() < 1) refuse("the patients have no features");
  for (Index i = 0; i < features.rows(); ++i) {
    for (Index k = 0; k < features.cols(); ++k) {
      if (std::abs(features(i, k)) <= kLargestValue) continue;
      refuse("feature {} of patient {} is {}; it must be finite and within {}", k + 1, i + 1, features(i, k),
             kLargestValue);
    }
  }
}

}  // namespace

SymmetricMatrix<double> patient_similarity(Context& context, MatrixView<double> features,
                                           const SimilarityOptions& options) {
  check(options, features.rows());
  check_features(features);
  Runtime& runtime = context.runtime();
  const Stage stage(runtime, "similarity");
  if (options.kernel == Kernel::exponential) {
    SymmetricMatrix<double> similarity = distances_between(runtime, features);
    apply_exponential_kernel(runtime.workers(), similarity, neighbours_of(options, features.rows()), options.mu);
    return similarity;
  }
  const Cuts clusters = cut_patients(context, {.molecular = centred(Matrix(features))}, {});
  const Reservation sorted(runtime, bytes_of<double>(triangle_size(features.rows())), "the density kernel");
  SymmetricMatrix<double> similarity = distances_between(runtime, features);
  apply_density_kernel(runtime.workers(), similarity, clusters.labels());
  return similarity;
}

}  // namespace coexkit
