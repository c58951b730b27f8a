#include "prepare/scale.hpp"

#include <array>
#include <cmath>
#include <utility>

#include <coexkit/survey.hpp>

#include "core/refuse.hpp"
#include "formulas/portable.hpp"
#include "prepare/measurements.hpp"
#include "runtime/runtime.hpp"

namespace coexkit {
namespace {

// 2^40 is beyond any count or intensity.
constexpr double kLargestLikelyLog = 40;

ValueCensus census_of_row(MatrixView<double> values, Index row) {
  // From here on every double is whole, and adding this rounds a smaller one.
  constexpr double kWhole = 0x1p52;
  ValueCensus census;
  for (Index j = 0; j < values.cols(); ++j) {
    const double value = values(row, j);
    const double size = std::abs(value);
    census.missing += std::isnan(value) ? 1 : 0;
    census.zeros += value == 0 ? 1 : 0;
    census.fractions += size < kWhole && size + kWhole - kWhole != size ? 1 : 0;
    census.beyond_logs += value > kLargestLog ? 1 : 0;
    census.least = formulas::lesser(census.least, value);
    census.most = formulas::greater(census.most, value);
  }
  return census;
}

// Null if the values could be on that scale.
const char* contradiction(const ValueCensus& census, Index size, Scale scale) {
  constexpr double kLargestRoundedLog = 25;
  const Index measured = size - census.missing;
  const bool is_small = census.most <= kLargestLikelyLog;
  // Negative counts and infinite values are refused later, by gene and sample.
  if (std::isinf(census.most) || std::isinf(census.least)) return nullptr;
  switch (scale) {
    case Scale::counts:
      return is_small && 2 * census.fractions > measured - census.zeros ? "are small and mostly fractions"
                                                                        : nullptr;
    case Scale::linear: return is_small && -census.least > census.most / 10 ? "are small and signed" : nullptr;
    case Scale::log2: break;
  }
  if (census.likely_scale() == Scale::counts && census.most > kLargestRoundedLog) return "are all whole numbers";
  // A few z-scores can be huge.
  return census.beyond_logs > (census.least < 0 ? measured / 100 : 0) ? "are too large for logs" : nullptr;
}

}  // namespace

Scale ValueCensus::likely_scale() const {
  if (fractions == 0 && least >= 0) return Scale::counts;
  return most <= kLargestLikelyLog ? Scale::log2 : Scale::linear;
}

ValueCensus census_of_values(const Workers& workers, MatrixView<double> values) {
  std::vector<ValueCensus> rows(values.rows());
  workers.for_rows(values.rows(), values.cols(), [&](Index i) { rows[i] = census_of_row(values, i); });
  ValueCensus all;
  for (const ValueCensus& row : rows) {
    all.missing += row.missing;
    all.rows_with_gaps += row.missing > 0 ? 1 : 0;
    all.zeros += row.zeros;
    all.fractions += row.fractions;
    all.beyond_logs += row.beyond_logs;
    all.least = std::min(all.least, row.least);
    all.most = std::max(all.most, row.most);
  }
  return all;
}

Scale likely_scale(MatrixView<double> values) { return census_of_values(Workers(1), values).likely_scale(); }

void check_scale(Context& context, const ExpressionView& expression) {
  constexpr auto kNames = std::to_array({"counts", "linear", "log2"});
  const MatrixView<double> values = expression.values;
  const ValueCensus census = census_of_values(context.runtime().workers(), values);
  if (const char* fault = contradiction(census, values.rows() * values.cols(), expression.scale)) {
    refuse("--scale is {}, but the values run from {:g} to {:g} and {}; they look like --scale {}",
           kNames.at(std::to_underlying(expression.scale)), census.least, census.most, fault,
           kNames.at(std::to_underlying(census.likely_scale())));
  }
}

}  // namespace coexkit
