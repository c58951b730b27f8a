#include "permute/gene_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/digest.hpp"
#include "core/lists.hpp"
#include "core/refuse.hpp"
#include "formulas/correlation.hpp"
#include "formulas/ordered_sum.hpp"
#include "formulas/svm.hpp"
#include "permute/plan.hpp"
#include "prepare/measurements.hpp"

namespace coexkit {
namespace {

void copy_row(MatrixView<double> values, Index row, std::span<double> copy) {
  for (Index s = 0; s < values.cols(); ++s) copy[s] = values(row, s);
}

void standardise(std::span<double> row) {
  formulas::standardise_row(formulas::OneThread(), row.data(), std::ssize(row));
}

void check_row(MatrixView<double> values, Index gene, std::span<const std::string> names) {
  for (Index s = 0; s < values.cols(); ++s) {
    if (std::abs(values(gene, s)) <= kLargestValue) continue;
    refuse("gene {} is {} in sample {}; values must be finite, with no gaps",
           names.empty() ? std::to_string(gene + 1) : names[gene], values(gene, s), s + 1);
  }
}

// Calls `use(k, values)` in parallel with a copy of each of some rows, once it is checked.
template <class Use>
void for_checked_rows(const Workers& workers, MatrixView<double> values, std::span<const Index> rows,
                      const Use& use) {
  workers.for_chunks(std::ssize(rows), Workers::rows_per_chunk(values.cols()), [&](Index begin, Index end) {
    std::vector<double> row(values.cols());
    for (Index k = begin; k < end; ++k) {
      check_row(values, rows[k], {});
      copy_row(values, rows[k], row);
      use(k, row);
    }
  });
}

std::string digest_of_rows(const Workers& workers, MatrixView<double> values, std::span<const Index> rows) {
  std::vector<std::string> digests(rows.size());
  for_checked_rows(workers, values, rows,
                   [&](Index k, const std::vector<double>& row) { digests[k] = digest(row); });
  return digest(fmt::to_string(fmt::join(digests, "")));
}

void pad_scaled(std::span<const double> values, double scale, std::span<float> padded) {
  const auto end = std::ranges::transform(values, padded.begin(), [=](double value) {
                     return static_cast<float>(value * scale);
                   }).out;
  std::fill(end, padded.end(), 0.0F);
}

}  // namespace

void check_values(const Workers& workers, MatrixView<double> values, std::span<const std::string> names) {
  workers.for_rows(values.rows(), values.cols(), [&](Index gene) { check_row(values, gene, names); });
}

std::string digest_of_values(const Workers& workers, MatrixView<double> values) {
  if (values.rows() < 1) refuse("the matrix has no genes");
  return digest_of_rows(workers, values, all_indices(values.rows()));
}

SetMembers::SetMembers(const std::vector<std::vector<Index>>& sets, Index genes, Index fewest) {
  if (sets.empty()) refuse("there is no gene set to test");
  std::vector<Index> distinct;
  for (const std::vector<Index>& set : sets) {
    distinct = set;
    sort_and_deduplicate(distinct);
    if (std::ssize(set) < fewest || distinct.size() < set.size() || distinct.front() < 0 ||
        distinct.back() >= genes) {
      refuse("gene set {} must be {} or more different rows, from 0 to {}", ends.size() + 1, fewest, genes - 1);
    }
    rows.append_range(set);
    ends.push_back(static_cast<Index32>(rows.size()));
  }
}

std::string SetMembers::digest_with(const Workers& workers, MatrixView<double> values) const {
  return digest(digest_of_rows(workers, values, rows) + digest(ends));
}

Matrix<double> unit_rows(const Workers& workers, MatrixView<double> values, std::span<const Index> rows) {
  Matrix<double> unit(std::ssize(rows), values.cols());
  workers.for_rows(unit.rows(), unit.cols(), [&](Index k) {
    copy_row(values, rows[k], unit.row(k));
    standardise(unit.row(k));
  });
  return unit;
}

GenePanels upload_panels(const Workers& workers, Backend& backend, MatrixView<double> values,
                         const Design& design) {
  const Index samples = values.cols();
  const std::vector<Index32> pairs = design.paired ? plan_relabellings(design, 0).samples : std::vector<Index32>();
  Matrix<double> panels(ceil_div(values.rows(), kPanelGenes), samples * kPanelGenes);
  workers.for_rows(panels.rows(), panels.cols(), [&](Index panel) {
    Matrix<double> genes(kPanelGenes, samples, 0.0);
    for (Index k = 0; k < std::min(kPanelGenes, values.rows() - panel * kPanelGenes); ++k) {
      const std::span<double> row = genes.row(k);
      copy_row(values, panel * kPanelGenes + k, row);
      for (std::size_t p = 0; p < pairs.size(); p += 2) {
        row[pairs[p]] -= row[pairs[p + 1]];
        row[pairs[p + 1]] = -row[pairs[p]];
      }
      standardise(row);
    }
    for (Index s = 0; s < samples; ++s) {
      for (Index k = 0; k < kPanelGenes; ++k) panels(panel, s * kPanelGenes + k) = genes(k, s);
    }
  });
  return {backend.upload(std::move(panels)), values.rows()};
}

TRequest t_request(const Design& design, Variance unpaired, Side side) {
  return {std::ranges::count(design.labels, kGroupA), design.paired ? Variance::paired : unpaired, side};
}

Buffer<float> upload_scaled(Backend& backend, const Matrix<double>& values, double scale) {
  Matrix<float> z(values.rows(), round_up(values.cols(), kSvmPadding));
  for (Index gene = 0; gene < values.rows(); ++gene) pad_scaled(values.row(gene), scale, z.row(gene));
  return backend.upload(std::move(z));
}

Buffer<float> upload_z_scores(const Workers& workers, Backend& backend, MatrixView<double> values,
                              std::span<const Index> rows) {
  Matrix<float> z(std::ssize(rows), round_up(values.cols(), kSvmPadding));
  for_checked_rows(workers, values, rows, [&](Index k, std::span<double> row) {
    standardise(row);
    pad_scaled(row, unit_to_z(values.cols()), z.row(k));
  });
  return backend.upload(std::move(z));
}

double svm_multiply_adds(Index samples, int folds) {
  return 20.0 * folds * static_cast<double>(samples * (samples + 100));
}

void check_svm_design(const Design& design, Index samples) {
  constexpr Index kFewestPerGroup = 3;
  check_two_groups(design, samples, kFewestPerGroup, "cross-validating an SVM over folds");
  if (round_up(samples, kSvmPadding) > formulas::kLastSvmSample) {
    refuse("an SVM takes at most {} samples, and there are {}; use --max-samples",
           round_down(formulas::kLastSvmSample, kSvmPadding), samples);
  }
}

}  // namespace coexkit
