#include <algorithm>
#include <cmath>

#include <coexkit/pairwise.hpp>

#include "core/arithmetic.hpp"
#include "core/refuse.hpp"
#include "formulas/correlation.hpp"
#include "formulas/ordered_sum.hpp"
#include "network/correlation.hpp"
#include "prepare/measurements.hpp"
#include "prepare/rows.hpp"
#include "runtime/runtime.hpp"

namespace coexkit {
namespace {

bool is_present(double value) { return !std::isnan(value); }

void check(MatrixView<double> values, const PairwiseOptions& options) {
  check_at_least("--min-shared", options.min_shared, 2);
  check_correlation_shape(values);
  for (Index i = 0; i < values.rows(); ++i) {
    for (Index j = 0; j < values.cols(); ++j) {
      if (std::abs(values(i, j)) > kLargestValue)
        refuse("row {}, column {} is {}; values must be within {}", i + 1, j + 1, values(i, j), kLargestValue);
    }
  }
}

// Row i in the columns where row j has a value too, centred and of unit length; zero if it is constant there.
std::vector<double> shared_part(MatrixView<double> values, Index i, Index j) {
  std::vector<double> part;
  for (Index k = 0; k < values.cols(); ++k) {
    if (is_present(values(i, k)) && is_present(values(j, k))) part.push_back(values(i, k));
  }
  if (!part.empty()) formulas::standardise_row(formulas::OneThread(), part.data(), std::ssize(part));
  return part;
}

double direct_pearson(MatrixView<double> values, Index i, Index j) {
  const std::vector<double> x = shared_part(values, i, j);
  const std::vector<double> y = shared_part(values, j, i);
  const auto dot = [&](const auto& a, const auto& b) {
    return formulas::ordered_dot(a.data(), b.data(), std::ssize(x));
  };
  return dot(x, x) > 0 && dot(y, y) > 0 ? formulas::as_correlation(dot(x, y)) : kNan;
}

// Some rows with 0 in their gaps, so that products of these give each pair's sums over its shared columns.
struct Band {
  Index first;
  Buffer<double> values;
  Buffer<double> squares;
  Buffer<double> presence;
};

class PairwisePearson {
 public:
  PairwisePearson(Runtime& runtime, MatrixView<double> values, Index min_shared)
      : workers_(runtime.workers()),
        backend_(runtime.backend_for({Task::correlations, values.rows(), values.cols()})),
        values_(values),
        min_shared_(static_cast<double>(min_shared)),
        band_rows_(std::clamp<Index>(values.rows() / kLeastBands, 1, kMostBandRows)),
        unit_(values.rows(), values.cols()) {
    workers_.for_rows(unit_.rows(), unit_.cols(), [&](Index i) {
      const std::vector<double> own = shared_part(values, i, i);
      auto next = own.begin();
      for (Index k = 0; k < unit_.cols(); ++k) unit_(i, k) = is_present(values(i, k)) ? *next++ : 0;
    });
  }

  SymmetricMatrix<double> correlations() {
    SymmetricMatrix<double> result(values_.rows());
    for (Index i = 0; i < result.size(); i += band_rows_) {
      const Band rows = band_from(i);
      for (Index j = 0; j < i; j += band_rows_) fill_tile(rows, band_from(j), result);
      fill_tile(rows, rows, result);
      workers_.report(fraction(triangle_size(i), triangle_size(result.size())));
    }
    return result;
  }

 private:
  // Two bands then take less of a GPU's memory than the whole matrix, for which the backend was chosen.
  static constexpr Index kLeastBands = 8;
  static constexpr Index kMostBandRows = 512;

  Band band_from(Index first) {
    const auto upload = [&](const auto& entry) {
      Matrix<double> part(std::min(band_rows_, unit_.rows() - first), unit_.cols());
      workers_.for_rows(part.rows(), part.cols(), [&](Index i) {
        for (Index k = 0; k < part.cols(); ++k) part(i, k) = entry(first + i, k);
      });
      return backend_.upload(std::move(part));
    };
    return {first, upload([&](Index i, Index k) { return unit_(i, k); }),
            upload([&](Index i, Index k) { return unit_(i, k) * unit_(i, k); }),
            upload([&](Index i, Index k) { return is_present(values_(i, k)) ? 1.0 : 0.0; })};
  }

  void fill_tile(const Band& x, const Band& y, SymmetricMatrix<double>& result) {
    // Below this share of the squares, a variance has lost digits to cancellation, or is zero.
    constexpr double kTrustedShare = 1e-3;
    const auto sums = [&](const Buffer<double>& left, const Buffer<double>& right) {
      return backend_.download(backend_.product({left}, transposed(right)));
    };
    const Matrix<double> n = sums(x.presence, y.presence);
    const Matrix<double> sx = sums(x.values, y.presence);
    const Matrix<double> sy = sums(x.presence, y.values);
    const Matrix<double> sxx = sums(x.squares, y.presence);
    const Matrix<double> syy = sums(x.presence, y.squares);
    const Matrix<double> sxy = sums(x.values, y.values);
    const auto entry = [&](Index a, Index b) {
      if (n(a, b) < min_shared_) return kNan;
      const double vx = n(a, b) * sxx(a, b) - sx(a, b) * sx(a, b);
      const double vy = n(a, b) * syy(a, b) - sy(a, b) * sy(a, b);
      const double least = kTrustedShare * n(a, b);
      // Values that are small beside the rest of their row lost digits when it was centred.
      if (vx <= least * std::max(sxx(a, b), kTrustedShare) || vy <= least * std::max(syy(a, b), kTrustedShare))
        return direct_pearson(values_, x.first + a, y.first + b);
      return formulas::as_correlation((n(a, b) * sxy(a, b) - sx(a, b) * sy(a, b)) / std::sqrt(vx * vy));
    };
    workers_.for_rows(n.rows(), n.cols(), [&](Index a) {
      const std::span<double> row = result.lower_row(x.first + a).subspan(y.first);
      for (Index b = 0; b < std::min(n.cols(), std::ssize(row)); ++b) row[b] = entry(a, b);
    });
  }

  const Workers& workers_;
  Backend& backend_;
  MatrixView<double> values_;
  double min_shared_;
  Index band_rows_;
  Matrix<double> unit_;
};

// A row is sorted once. Its ranks among any of its columns then follow from a running count of those.
class RankedRow {
 public:
  static constexpr Index kBytesPerValue = 4 * sizeof(Index32) + 1;

  RankedRow() = default;

  RankedRow(MatrixView<double> values, Index row) : ties_(values.cols()), is_present_(values.cols()) {
    for (Index32 k = 0; k < values.cols(); ++k) {
      is_present_[k] = is_present(values(row, k)) ? 1 : 0;
      if (is_present_[k] != 0) order_.push_back(k);
    }
    const auto value = [&](Index32 k) { return values(row, k); };
    std::ranges::sort(order_, {}, value);
    for (const Index32 k : order_) {
      const auto equal = std::ranges::equal_range(order_, value(k), {}, value);
      ties_[k] = {static_cast<Index32>(equal.begin() - order_.begin()),
                  static_cast<Index32>(equal.end() - order_.begin())};
    }
  }

  /// `counts` is scratch space, for two more values than two rows have.
  [[nodiscard]] double spearman(const RankedRow& other, Index min_shared, std::span<Index32> counts) const {
    const std::span<Index32> ours = counts.first(counts.size() / 2);
    const std::span<Index32> theirs = counts.last(counts.size() / 2);
    const Index32 shared = count_shared(other, ours);
    if (shared < min_shared) return kNan;
    std::ignore = other.count_shared(*this, theirs);
    // Twice a rank's distance from the mean rank is a whole number, so these sums are exact.
    Index xx = 0;
    Index yy = 0;
    Index xy = 0;
    for (const Index32 k : order_) {
      const Index counted = other.is_present_[k];
      const Index x = counted * (ours[ties_[k].begin] + ours[ties_[k].end] - shared);
      const Index y = counted * (theirs[other.ties_[k].begin] + theirs[other.ties_[k].end] - shared);
      xx += x * x;
      yy += y * y;
      xy += x * y;
    }
    if (xx == 0 || yy == 0) return kNan;
    return formulas::as_correlation(static_cast<double>(xy) /
                                    std::sqrt(static_cast<double>(xx) * static_cast<double>(yy)));
  }

 private:
  struct Places {
    Index32 begin = 0;
    Index32 end = 0;
  };

  // counts[p] becomes the number of this row's p lowest columns that the other has too.
  [[nodiscard]] Index32 count_shared(const RankedRow& other, std::span<Index32> counts) const {
    Index32 count = counts[0] = 0;
    for (std::size_t p = 0; p < order_.size(); ++p) counts[p + 1] = count += other.is_present_[order_[p]];
    return count;
  }

  std::vector<Index32> order_;
  std::vector<Places> ties_;  // By column: the places in `order_` of the values that equal its own.
  std::vector<std::uint8_t> is_present_;
};

SymmetricMatrix<double> pairwise_spearman(Runtime& runtime, MatrixView<double> values, Index min_shared) {
  // The rows of a chunk stay in the cache while the others pass.
  constexpr Index kChunk = 16;
  const Index size = values.rows();
  const Reservation memory(runtime,
                           bytes_of<double>(triangle_size(size)) + size * values.cols() * RankedRow::kBytesPerValue,
                           fmt::format("the correlation matrix of {} genes", size));
  const Workers& workers = runtime.workers();
  std::vector<RankedRow> rows(size);
  workers.for_rows(size, values.cols(), [&](Index i) { rows[i] = RankedRow(values, i); });
  SymmetricMatrix<double> result(size);
  workers.for_chunks(size, kChunk, [&](Index begin, Index end) {
    std::vector<Index32> counts(2 * (values.cols() + 1));
    for (Index j = 0; j < end; ++j) {
      for (Index i = std::max(begin, j); i < end; ++i) result(i, j) = rows[i].spearman(rows[j], min_shared, counts);
    }
    workers.report(fraction(triangle_size(end), triangle_size(size)));
  });
  return result;
}

}  // namespace

SymmetricMatrix<double> correlate_pairwise(Context& context, MatrixView<double> values,
                                           const PairwiseOptions& options) {
  check(values, options);
  Runtime& runtime = context.runtime();
  const Stage stage(runtime, "correlate");
  SymmetricMatrix<double> result = options.correlation == Correlation::spearman
                                       ? pairwise_spearman(runtime, values, options.min_shared)
                                       : PairwisePearson(runtime, values, options.min_shared).correlations();
  for (Index i = 0; i < result.size(); ++i) result(i, i) = std::round(result(i, i));
  return result;
}

}  // namespace coexkit
