#include "prepare/cohort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <set>
#include <string_view>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "formulas/elementary.hpp"
#include "prepare/rows.hpp"
#include "stats/quantile.hpp"

namespace coexkit {
namespace {

constexpr Index kFewestGenes = 2;
constexpr Index kEnoughNonzeroSamples = 10;

constexpr auto kReasons = std::to_array<std::pair<DropReason, std::string_view>>({
    {DropReason::missing, "having too many missing values"},
    {DropReason::incomplete, "having a missing value"},
    {DropReason::constant, "being constant"},
    {DropReason::rarely_expressed, "being zero in too many samples"},
    {DropReason::not_listed, "not being in --genes"},
    {DropReason::low_mean, "a low mean"},
    {DropReason::low_variance, "a low variance"},
});

Normalisation chosen_normalisation(const ExpressionView& input, const PrepareOptions& options,
                                   Procedure procedure) {
  if (procedure != Procedure::published) {
    return options.normalise.value_or(input.scale == Scale::counts ? Normalisation::ratio : Normalisation::none);
  }
  if (options.normalise.value_or(Normalisation::none) != Normalisation::none) {
    refuse("--published uses no size factors, so it cannot be combined with --normalise");
  }
  return Normalisation::none;
}

bool compares_groups(Procedure procedure) {
  return procedure == Procedure::complete_genes || procedure == Procedure::every_gene;
}

bool needs_counts(Procedure procedure) {
  return procedure == Procedure::before_recode || procedure == Procedure::published;
}

Index bytes_to_change(const ExpressionView& input, Procedure procedure, Normalisation normalise) {
  const bool as_given = input.scale == Scale::counts || (input.scale == Scale::log2 && !needs_counts(procedure) &&
                                                         normalise == Normalisation::none);
  return as_given ? 0 : bytes_of<double>(input.values.rows() * input.values.cols());
}

Index count_dropped(std::span<const DroppedGene> dropped, DropReason reason) {
  return std::ranges::count(dropped, reason, &DroppedGene::reason);
}

}  // namespace

template <class Test>
void Cohort::drop(std::vector<Index>& genes, DropReason reason, const Test& test) {
  for (const Index gene : genes) {
    if (test(gene)) dropped_.push_back({gene, reason});
  }
  std::erase_if(genes, test);
}

Cohort::Cohort(Runtime& runtime, const ExpressionView& input, const PrepareOptions& options, Procedure procedure)
    : workers_(runtime.workers()),
      procedure_(procedure),
      normalise_(chosen_normalisation(input, options, procedure)),
      changed_values_(runtime, bytes_to_change(input, procedure, normalise_), "preparing the matrix"),
      measurements_(workers_, input),
      usable_(all_indices(input.values.rows())) {
  if (options.top) check_at_least("--top", *options.top, kFewestGenes);
  const Index samples = input.values.cols();
  const Reservation working_copy(runtime, bytes_of<double>(input.values.rows() * samples), "preparing the matrix");

  measurements_.refuse_empty_samples(usable_);
  const auto is_mostly_missing = [&](Index gene) {
    const Index missing = measurements_.census(gene).missing;
    return procedure == Procedure::with_gaps ? samples - missing < 2 : missing * 5 > samples;
  };
  std::vector<Index> measured = usable_;
  std::erase_if(measured, is_mostly_missing);
  if (!compares_groups(procedure) || measured.empty()) drop(usable_, DropReason::missing, is_mostly_missing);
  require_genes(std::ssize(measured));
  measurements_.refuse_empty_samples(measured);
  for (const Index gene : usable_) {
    has_gaps_ = has_gaps_ || measurements_.census(gene).missing > 0;
    largest_value_ = std::max(largest_value_, measurements_.census(gene).most);
  }

  if (needs_counts(procedure)) {
    measurements_.make_count_like(usable_,
                                  procedure == Procedure::published ? Total::each_sample : Total::mean_sample);
  }
  if (normalise_ != Normalisation::none) measurements_.undo_log();
  sizes_ = size_factors(workers_, measurements_, measured, normalise_);

  drop_unusable();
  listed_ = usable_;
  if (options.genes) keep_listed(input.genes, *options.genes);
  require_genes(std::ssize(listed_));
  keep_above(options.mean_quantile, "--mean-quantile", DropReason::low_mean, mean_of);
  keep_above(options.variance_quantile, "--variance-quantile", DropReason::low_variance, variation_of);
}

void Cohort::drop_unusable() {
  if (procedure_ == Procedure::published || procedure_ == Procedure::every_gene) return;
  const auto census = [&](Index gene) { return measurements_.census(gene); };
  drop(usable_, DropReason::constant, [&](Index gene) { return census(gene).least == census(gene).most; });
  if (procedure_ == Procedure::complete_genes) {
    drop(usable_, DropReason::incomplete, [&](Index gene) { return census(gene).missing > 0; });
  } else {
    drop(usable_, DropReason::rarely_expressed, [&](Index gene) {
      const Index samples =
          measurements_.values().cols() - (procedure_ == Procedure::with_gaps ? census(gene).missing : 0);
      return census(gene).nonzero < std::min(kEnoughNonzeroSamples, ceil_div(samples, 2));
    });
  }
}

void Cohort::keep_listed(std::span<const std::string> names, const std::vector<std::string>& list) {
  if (names.empty()) refuse("a gene list was given, but the matrix has no gene names");
  const std::set<std::string_view> wanted(list.begin(), list.end());
  drop(listed_, DropReason::not_listed, [&](Index gene) { return !wanted.contains(names[gene]); });

  std::set<std::string_view> known(names.begin(), names.end());
  for (const std::string& name : list) {
    if (known.insert(name).second) unmatched_.push_back(name);
  }
  if (unmatched_.size() == wanted.size()) {
    refuse("no name in --genes is in the matrix: the list has {}, and the matrix has {}", some_of(list),
           some_of(names));
  }
}

void Cohort::keep_above(std::optional<double> probability, std::string_view option, DropReason reason,
                        double (*figure_of)(std::span<const double>)) {
  if (!probability) return;
  const bool is_valid = *probability >= 0 && *probability < 1;
  if (!is_valid) refuse("{} is {}; it must be at least 0 and under 1", option, *probability);
  const Matrix<double> values = transformed(listed_);
  std::vector<double> figures(measurements_.values().rows());
  workers_.for_rows(values.rows(), values.cols(), [&](Index i) { figures[listed_[i]] = figure_of(values.row(i)); });
  std::vector<double> listed = picked(figures, listed_);
  const double bound = quantile(listed, *probability);
  drop(listed_, reason, [&](Index gene) { return figures[gene] <= bound; });
  require_genes(std::ssize(listed_));
}

void Cohort::require_genes(Index count) const {
  const Index fewest = compares_groups(procedure_) ? 1 : kFewestGenes;
  if (count >= fewest) return;
  std::vector<std::string> reasons;
  for (const auto& [reason, words] : kReasons) {
    if (const Index dropped = count_dropped(dropped_, reason))
      reasons.push_back(fmt::format("{} for {}", dropped, words));
  }
  refuse("only {} of the {} genes can be analysed, and at least {} must be{}{}", count,
         measurements_.values().rows(), fewest, reasons.empty() ? "" : "; dropped are ", fmt::join(reasons, ", "));
}

std::vector<Index> Cohort::select(std::optional<Index> top) const {
  if (!top || *top >= std::ssize(listed_)) return listed_;
  return picked(listed_, most_variable(workers_, transformed(listed_), *top));
}

void Cohort::transform(Matrix<double>& values, std::span<const double> size_factors) const {
  if (procedure_ == Procedure::published || measurements_.scale() == Scale::log2) return;
  workers_.for_rows(values.rows(), values.cols(), [&](Index i) {
    const std::span<double> row = values.row(i);
    for (std::size_t j = 0; j < row.size(); ++j) row[j] = formulas::log2(row[j] / size_factors[j] + 1);
  });
}

Matrix<double> Cohort::transformed(std::span<const Index> genes) const {
  Matrix<double> values = measurements_.gather(genes);
  transform(values, sizes_.factors);
  return values;
}

void Cohort::fill_gaps(Matrix<double>& values) const {
  if (!has_gaps_) return;
  workers_.for_rows(values.rows(), values.cols(), [&](Index i) {
    std::ranges::replace_if(values.row(i), [](double value) { return std::isnan(value); }, mean_of(values.row(i)));
  });
}

Preparation Cohort::describe(std::vector<Index> genes) const {
  Preparation result{.genes = std::move(genes),
                     .dropped = dropped_,
                     .unmatched = unmatched_,
                     .normalise = sizes_.method,
                     .size_factors = sizes_.factors,
                     .negatives_zeroed = measurements_.negatives_zeroed(),
                     .warnings = {}};
  for (const Index gene : listed_) {
    if (!std::ranges::binary_search(result.genes, gene)) result.dropped.push_back({gene, DropReason::not_in_top});
  }
  std::ranges::sort(result.dropped, {}, &DroppedGene::gene);
  if (!compares_groups(procedure_) && procedure_ != Procedure::with_gaps) {
    for (const Index gene : result.genes) result.gaps_filled += measurements_.census(gene).missing;
  }

  const auto warn_if_any = [&](Index count, std::string_view what) {
    if (count > 0) result.warnings.push_back(fmt::format("{}: {}", what, count));
  };
  warn_if_any(result.negatives_zeroed, "negative values that became 0");
  for (const auto& [reason, words] : kReasons) {
    if (reason != DropReason::not_listed && reason != DropReason::low_mean && reason != DropReason::low_variance)
      warn_if_any(count_dropped(dropped_, reason), fmt::format("genes dropped for {}", words));
  }
  warn_if_any(result.gaps_filled, "missing values that took their gene's mean");
  warn_of(result.warnings, unmatched_, "names in --genes that the matrix lacks");
  if (sizes_.method != normalise_) {
    result.warnings.emplace_back(
        "under 50 genes have no zero, so size factors are sample totals, not median ratios");
  }
  if (measurements_.scale() == Scale::log2 && largest_value_ > kLargestLog) {
    result.warnings.push_back(
        fmt::format("values reach {}, which is too large for log2: check --scale", largest_value_));
  }
  return result;
}

}  // namespace coexkit
