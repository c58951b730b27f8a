#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <coexkit/expression.hpp>

#include "core/workers.hpp"

namespace coexkit {

/// Larger values could overflow when multiplied or summed.
inline constexpr double kLargestValue = 1e100;

/// Larger values are no logarithms. Percentages, which are best taken as they are, reach this.
inline constexpr double kLargestLog = 100;

/// @throws InvalidArgument unless every gene and every sample has a name of its own.
void check_names(const ExpressionView& expression);

/// What one pass over a gene's values shows. Gaps count only in `missing`.
struct GeneCensus {
  Index missing = 0;
  Index nonzero = 0;
  Index negative = 0;
  double least = 0;
  double most = 0;
};

/// Which values a matrix is made to sum to 10^6, unless it holds counts.
enum class Total : std::uint8_t { mean_sample, each_sample };

/// A checked expression matrix. It reads the caller's values until a step has to change them.
class Measurements {
 public:
  /// Makes negative linear values 0.
  /// @throws InvalidArgument for under 4 samples, an infinite value or a negative count.
  Measurements(const Workers& workers, const ExpressionView& input);

  [[nodiscard]] MatrixView<double> values() const { return input_.values; }
  [[nodiscard]] Scale scale() const { return input_.scale; }
  [[nodiscard]] const GeneCensus& census(Index gene) const { return census_[gene]; }
  [[nodiscard]] Index negatives_zeroed() const { return negatives_zeroed_; }

  /// Such as "gene 'TP53'", or "gene 12" for the twelfth if there are no names.
  [[nodiscard]] std::string name_gene(Index gene) const;
  [[nodiscard]] std::string name_sample(Index sample) const;

  /// A copy of these rows.
  [[nodiscard]] Matrix<double> gather(std::span<const Index> genes) const;

  /// @throws InvalidArgument naming the first sample that has only zeros and gaps in these genes.
  void refuse_empty_samples(std::span<const Index> genes) const;

  /// @throws InvalidArgument naming the first gap in these genes, which RECODE cannot take.
  void refuse_gaps(std::span<const Index> genes) const;

  /// Turns log2 values into linear ones, 2^x - 1.
  void undo_log();

  /// Gives other scales the size of counts: undo_log(), then a total of 10^6 over these genes.
  void make_count_like(std::span<const Index> genes, Total total);

 private:
  void take_census();

  template <class Test>
  [[nodiscard]] std::string name_first_value(Index gene, const Test& test) const;

  template <class Change>
  void change_values(const Change& change);

  const Workers& workers_;
  ExpressionView input_;
  Matrix<double> changed_;
  std::vector<GeneCensus> census_;
  Index negatives_zeroed_ = 0;
};

}  // namespace coexkit
