#include "prepare/size_factors.hpp"

#include <algorithm>
#include <iterator>

#include "core/refuse.hpp"
#include "formulas/elementary.hpp"
#include "prepare/columns.hpp"
#include "prepare/rows.hpp"
#include "stats/quantile.hpp"

namespace coexkit {
namespace {

constexpr Index kFewestRatioGenes = 50;

template <class Test>
std::vector<Index> genes_where(const Measurements& measurements, std::span<const Index> genes, const Test& test) {
  std::vector<Index> kept;
  std::ranges::copy_if(genes, std::back_inserter(kept),
                       [&](Index gene) { return test(measurements.census(gene)); });
  return kept;
}

std::vector<double> median_ratios(const Workers& workers, Matrix<double> positive) {
  workers.for_rows(positive.rows(), positive.cols(), [&](Index i) {
    for (double& value : positive.row(i)) value = formulas::log2(value);
  });
  std::vector<double> ratios = median_deviations(workers, positive);
  for (double& ratio : ratios) ratio = formulas::exp2(ratio);
  return ratios;
}

std::vector<double> upper_quartiles(const Workers& workers, const Measurements& measurements,
                                    std::span<const Index> genes) {
  const auto expressed = genes_where(measurements, genes, [](const GeneCensus& c) { return c.nonzero > 0; });
  const MatrixView<double> values = measurements.values();
  auto quartiles = summarise_columns(
      workers, std::ssize(expressed), values.cols(), [&](Index i, Index j) { return values(expressed[i], j); },
      [](std::span<double> column) { return quantile(column, 0.75); });
  if (const auto zero = std::ranges::find(quartiles, 0.0); zero != quartiles.end()) {
    refuse("the 75th percentile of {} is 0, so --normalise q3 cannot scale it; use --normalise total",
           measurements.name_sample(zero - quartiles.begin()));
  }
  return quartiles;
}

void scale_to_unit_geometric_mean(std::vector<double>& factors) {
  const double log_sum =
      std::ranges::fold_left(factors, 0.0, [](double sum, double factor) { return sum + formulas::log2(factor); });
  const double mean = formulas::exp2(log_sum / static_cast<double>(factors.size()));
  for (double& factor : factors) factor /= mean;
}

}  // namespace

SizeFactors size_factors(const Workers& workers, const Measurements& measurements, std::span<const Index> genes,
                         Normalisation method) {
  SizeFactors sizes{method, std::vector<double>(measurements.values().cols(), 1)};
  if (method == Normalisation::ratio) {
    const auto positive = genes_where(measurements, genes, [](const GeneCensus& c) { return c.least > 0; });
    if (std::ssize(positive) >= kFewestRatioGenes) {
      sizes.factors = median_ratios(workers, measurements.gather(positive));
    } else {
      sizes.method = Normalisation::total;
    }
  }
  if (sizes.method == Normalisation::total) sizes.factors = column_sums(workers, measurements.values(), genes);
  if (sizes.method == Normalisation::q3) sizes.factors = upper_quartiles(workers, measurements, genes);
  scale_to_unit_geometric_mean(sizes.factors);
  return sizes;
}

}  // namespace coexkit
