#include <algorithm>
#include <cmath>

#include <coexkit/survey.hpp>

#include "core/arithmetic.hpp"
#include "formulas/correlation.hpp"
#include "formulas/elementary.hpp"
#include "formulas/ordered_sum.hpp"
#include "prepare/measurements.hpp"
#include "prepare/rows.hpp"
#include "prepare/scale.hpp"
#include "runtime/runtime.hpp"
#include "stats/quantile.hpp"

namespace coexkit {
namespace {

struct Figures {
  std::vector<double> correlation;
  std::vector<double> level;
  std::vector<double> missing;
};

// NaN for a gap, and for a value that no analysis would take.
double as_log(double value, Scale scale) {
  const bool is_usable = std::abs(value) <= kLargestValue;
  if (!is_usable) return kNan;
  return scale == Scale::log2 ? value : formulas::log2(std::max(value, 0.0) + 1);
}

// The mean of a sample's correlations is one dot product, with the sum of the others' unit vectors.
std::vector<double> mean_correlations(const Workers& workers, Matrix<double> samples) {
  const Index size = samples.cols();
  workers.for_rows(samples.rows(), size,
                   [&](Index j) { formulas::standardise_row(formulas::OneThread(), &samples(j, 0), size); });
  std::vector<double> total(size);
  for (Index j = 0; j < samples.rows(); ++j)
    std::ranges::transform(total, samples.row(j), total.begin(), std::plus());
  std::vector<double> means(samples.rows());
  workers.for_rows(samples.rows(), size, [&](Index j) {
    const auto term = [&](Index i) { return samples(j, i) * (total[i] - samples(j, i)); };
    means[j] = formulas::ordered_sum(size, term) / static_cast<double>(samples.rows() - 1);
  });
  return means;
}

Figures figures_of(const Workers& workers, MatrixView<double> values, Scale scale) {
  // Enough genes to settle each figure, spread over the matrix.
  constexpr Index kMostGenes = 5000;
  const Index samples = values.cols();
  std::vector<Index> genes;
  for (Index i = 0; i < values.rows(); i += ceil_div(values.rows(), kMostGenes)) genes.push_back(i);
  std::erase_if(genes, [&](Index i) {
    Index gaps = 0;
    for (Index j = 0; j < samples; ++j) gaps += std::isnan(values(i, j)) ? 1 : 0;
    return 2 * gaps > samples;
  });
  if (genes.size() < 2) return {};

  Matrix<double> logs = submatrix(workers, values, genes, all_indices(samples));
  std::vector<double> means(genes.size());
  workers.for_rows(logs.rows(), samples, [&](Index i) {
    for (double& value : logs.row(i)) value = as_log(value, scale);
    means[i] = mean_of(logs.row(i));
  });
  Matrix<double> columns =
      submatrix(workers, logs.view().transposed(), all_indices(samples), all_indices(logs.rows()));
  Figures figures{{}, std::vector<double>(samples), std::vector<double>(samples)};
  workers.for_rows(samples, columns.cols(), [&](Index j) {
    Index gaps = 0;
    double above = 0;
    for (Index i = 0; i < columns.cols(); ++i) {
      if (std::isnan(columns(j, i))) {
        columns(j, i) = means[i];
        ++gaps;
      }
      above += columns(j, i) - means[i];
    }
    figures.level[j] = above / static_cast<double>(std::max<Index>(columns.cols() - gaps, 1));
    figures.missing[j] = fraction(gaps, columns.cols());
  });
  figures.correlation = mean_correlations(workers, std::move(columns));
  return figures;
}

// `least_gap` has the sign of the direction in which a figure is bad.
void add_outliers(std::vector<OutlyingSample>& outliers, SampleFigure figure, const std::vector<double>& values,
                  double least_gap) {
  constexpr double kDeviations = 5;
  constexpr double kDeviationPerMad = 1.4826;
  if (values.empty()) return;
  std::vector<double> scratch = values;
  const double usual = median(scratch);
  for (double& value : scratch) value = std::abs(value - usual);
  const double bound = std::max(kDeviations * kDeviationPerMad * median(scratch), std::abs(least_gap));
  for (Index j = 0; j < std::ssize(values); ++j) {
    if ((values[j] - usual) * std::copysign(1.0, least_gap) > bound)
      outliers.push_back({j, figure, values[j], usual});
  }
}

}  // namespace

Survey survey(Context& context, MatrixView<double> values) {
  constexpr Index kFewestToCompare = 5;
  const Stage stage(context.runtime(), "survey");
  const Workers& workers = context.runtime().workers();
  const ValueCensus census = census_of_values(workers, values);
  Survey result{census.likely_scale(), census.least,   census.most,
                census.zeros,          census.missing, census.rows_with_gaps};
  if (result.least > result.most) result.least = result.most = kNan;
  if (values.cols() < kFewestToCompare) return result;

  const Figures figures = figures_of(workers, values, result.likely_scale);
  add_outliers(result.outliers, SampleFigure::correlation, figures.correlation, -0.05);
  add_outliers(result.outliers, SampleFigure::level, figures.level, -1);
  add_outliers(result.outliers, SampleFigure::level, figures.level, 1);
  add_outliers(result.outliers, SampleFigure::missing, figures.missing, 0.1);
  return result;
}

}  // namespace coexkit
