#include "study/pair_sums.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "core/arithmetic.hpp"
#include "prepare/rows.hpp"

namespace coexkit {
namespace {

constexpr Index kBandRows = 256;

// A gene's place in one list.
struct Entry {
  Index32 list;
  Index32 place;
};

// For each gene, by rising list.
std::vector<std::vector<Entry>> entries_of(std::span<const std::vector<Index32>> lists, Index genes) {
  std::vector<std::vector<Entry>> entries(genes);
  for (Index32 list = 0; list < std::ssize(lists); ++list) {
    for (Index32 place = 1; place < std::ssize(lists[list]); ++place)
      entries[lists[list][place]].push_back({list, place});
  }
  return entries;
}

// Of one gene, given its row of correlations in each cohort, with some others.
PairSums sums_with(std::span<const Index32> others, std::array<const double*, 2> rows, bool absolute) {
  PairSums sums{.pairs = static_cast<double>(others.size())};
  for (const Index32 other : others) {
    const std::array r{rows[0][other], rows[1][other]};
    for (std::size_t k = 0; k < 2; ++k) {
      sums.correlations[k] += r[k];
      sums.strengths[k] += std::abs(r[k]);
      sums.squares[k] += r[k] * r[k];
    }
    sums.products += r[0] * r[1];
  }
  if (!absolute) sums.strengths = sums.correlations;
  return sums;
}

// A cohort's rows, on the host to be cut into bands and on the backend to be multiplied by them.
class Correlator {
 public:
  Correlator(Runtime& runtime, Matrix<double> unit_rows, Backend& backend)
      : memory_(runtime, bytes_of<double>(unit_rows.rows() * (2 * unit_rows.cols() + kBandRows)),
                "correlating the shared genes"),
        backend_(backend),
        rows_(std::move(unit_rows)),
        uploaded_(backend.upload(Matrix<double>(rows_.view()))) {}

  [[nodiscard]] Matrix<double> band(Index begin, Index end) const {
    const Buffer<double> left = backend_.upload(Matrix<double>({&rows_(begin, 0), end - begin, rows_.cols()}));
    return backend_.download(backend_.product({left}, transposed(uploaded_)));
  }

 private:
  Reservation memory_;
  Backend& backend_;
  Matrix<double> rows_;
  Buffer<double> uploaded_;
};

// A band takes the room of as many more samples.
Workload workload_of(Index genes, const std::array<Matrix<double>, 2>& unit_rows) {
  return {Task::partners, genes, unit_rows[0].cols() + unit_rows[1].cols() + 2 * kBandRows};
}

// Correlates all the genes, and each band serves every list.
Matrix<PairSums> sum_band_by_band(Runtime& runtime, std::array<Matrix<double>, 2> unit_rows,
                                  std::span<const std::vector<Index32>> lists, std::span<const Index> sizes,
                                  bool absolute) {
  const Workers& workers = runtime.workers();
  const Index genes = unit_rows[0].rows();
  const Index count = std::ssize(lists);
  const Reservation memory(runtime,
                           count * (bytes_of<Entry>(2 * sizes.back()) + bytes_of<PairSums>(std::ssize(sizes))),
                           "summing over the random sets");
  Backend& backend = runtime.backend_for(workload_of(genes, unit_rows));
  const Correlator first(runtime, std::move(unit_rows[0]), backend);
  const Correlator second(runtime, std::move(unit_rows[1]), backend);
  const std::vector<std::vector<Entry>> entries = entries_of(lists, genes);

  Matrix<PairSums> sums(count, std::ssize(sizes), PairSums{});
  for (Index top = 0; top < genes; top += kBandRows) {
    const Index bottom = std::min(genes, top + kBandRows);
    const std::array bands{first.band(top, bottom), second.band(top, bottom)};
    // Threads share out the lists, so each sum has one owner and one order.
    workers.for_chunks(count, ceil_div(count, Index{4} * workers.threads()), [&](Index begin, Index end) {
      for (Index gene = top; gene < bottom; ++gene) {
        const std::array rows{&bands[0](gene - top, 0), &bands[1](gene - top, 0)};
        const std::vector<Entry>& own = entries[gene];
        for (auto entry = std::ranges::lower_bound(own, begin, {}, &Entry::list);
             entry != own.end() && entry->list < end; ++entry) {
          const Index size = std::ranges::upper_bound(sizes, entry->place) - sizes.begin();
          sums(entry->list, size) += sums_with(std::span(lists[entry->list]).first(entry->place), rows, absolute);
        }
      }
    });
    workers.report(fraction(bottom, genes));
  }
  for (Index list = 0; list < count; ++list) {
    for (Index size = 1; size < sums.cols(); ++size) sums(list, size) += sums(list, size - 1);
  }
  return sums;
}

// Correlates only the genes of each list.
Matrix<PairSums> sum_list_by_list(Runtime& runtime, const std::array<Matrix<double>, 2>& unit_rows,
                                  std::span<const std::vector<Index32>> lists, std::span<const Index> sizes,
                                  bool absolute) {
  const Reservation memory(runtime,
                           bytes_of<double>(std::ssize(unit_rows[0].values()) + std::ssize(unit_rows[1].values())) +
                               bytes_of<PairSums>(std::ssize(lists) * std::ssize(sizes)),
                           "summing over the random sets");
  std::vector<Workload> workloads;
  for (const std::vector<Index32>& list : lists) workloads.push_back(workload_of(std::ssize(list), unit_rows));
  Matrix<PairSums> sums(std::ssize(lists), std::ssize(sizes));
  runtime.run_jobs(workloads, [&](Runtime& own, Index list) {
    const Group genes(std::from_range, lists[list]);
    const auto rows_of = [&](const Matrix<double>& all) {
      return submatrix(own.workers(), all.view(), genes, all_indices(all.cols()));
    };
    const std::vector<Index32> places(std::from_range, all_indices(std::ssize(genes)));
    const Matrix<PairSums> found =
        sum_band_by_band(own, {rows_of(unit_rows[0]), rows_of(unit_rows[1])}, {&places, 1}, sizes, absolute);
    std::ranges::copy(found.values(), sums.row(list).begin());
  });
  return sums;
}

}  // namespace

PairSums& PairSums::operator+=(const PairSums& other) {
  pairs += other.pairs;
  for (std::size_t k = 0; k < 2; ++k) {
    correlations[k] += other.correlations[k];
    strengths[k] += other.strengths[k];
    squares[k] += other.squares[k];
  }
  products += other.products;
  return *this;
}

double PairSums::agreement() const {
  // Under this share of the squares, a variation is what rounding left of zero.
  constexpr double kRounding = 1e-12;
  const auto variation = [&](std::size_t k) { return squares[k] - correlations[k] * correlations[k] / pairs; };
  if (variation(0) <= kRounding * squares[0] || variation(1) <= kRounding * squares[1]) return kNan;
  const double covariation = products - correlations[0] * correlations[1] / pairs;
  return std::clamp(covariation / std::sqrt(variation(0) * variation(1)), -1.0, 1.0);
}

Matrix<PairSums> sum_pairs(Runtime& runtime, std::array<Matrix<double>, 2> unit_rows,
                           std::span<const std::vector<Index32>> lists, std::span<const Index> sizes,
                           bool absolute) {
  Index cells = 0;
  for (const std::vector<Index32>& list : lists) cells += std::ssize(list) * std::ssize(list);
  const Index genes = unit_rows[0].rows();
  return cells < genes * genes ? sum_list_by_list(runtime, unit_rows, lists, sizes, absolute)
                               : sum_band_by_band(runtime, std::move(unit_rows), lists, sizes, absolute);
}

}  // namespace coexkit
