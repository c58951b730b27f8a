#include "prepare/measurements.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <unordered_set>

#include "core/arithmetic.hpp"
#include "core/refuse.hpp"
#include "formulas/elementary.hpp"
#include "prepare/columns.hpp"
#include "prepare/rows.hpp"

namespace coexkit {
namespace {

constexpr Index kFewestSamples = 4;
constexpr double kCountLikeTotal = 1e6;

std::string name_of(std::string_view kind, std::span<const std::string> names, Index place) {
  return names.empty() ? fmt::format("{} {}", kind, place + 1) : fmt::format("{} '{}'", kind, names[place]);
}

void check_shape(const ExpressionView& input) {
  const MatrixView<double> values = input.values;
  if (!input.genes.empty() && std::ssize(input.genes) != values.rows()) {
    refuse("there are {} gene names for {} rows", input.genes.size(), values.rows());
  }
  if (!input.samples.empty() && std::ssize(input.samples) != values.cols()) {
    refuse("there are {} sample names for {} columns", input.samples.size(), values.cols());
  }
  if (values.cols() < kFewestSamples) {
    refuse("the matrix has {} samples, and at least {} are needed; genes must be rows and samples columns",
           values.cols(), kFewestSamples);
  }
  if (values.rows() < 1) refuse("the matrix has no genes");
}

GeneCensus census_of(MatrixView<double> values, Index gene) {
  GeneCensus census{.least = std::numeric_limits<double>::infinity(),
                    .most = -std::numeric_limits<double>::infinity()};
  for (Index j = 0; j < values.cols(); ++j) {
    const double value = values(gene, j);
    census.missing += std::isnan(value) ? 1 : 0;
    census.negative += value < 0 ? 1 : 0;
    census.nonzero += std::abs(value) > 0 ? 1 : 0;
    census.least = formulas::lesser(census.least, value);
    census.most = formulas::greater(census.most, value);
  }
  return census;
}

}  // namespace

void check_names(const ExpressionView& expression) {
  const auto check = [](std::span<const std::string> names, Index count, std::string_view kind) {
    if (std::ssize(names) != count)
      refuse("there are {} {} names for {} {}s; each needs one", names.size(), kind, count, kind);
    std::unordered_set<std::string_view> seen;
    for (const std::string& name : names) {
      if (!seen.insert(name).second) refuse("two {}s are called '{}'; names must be unique", kind, name);
    }
  };
  check(expression.genes, expression.values.rows(), "gene");
  check(expression.samples, expression.values.cols(), "sample");
}

template <class Test>
std::string Measurements::name_first_value(Index gene, const Test& test) const {
  Index sample = 0;
  while (!test(values()(gene, sample))) ++sample;
  const double value = values()(gene, sample);
  return fmt::format("{} is {} in {}", name_gene(gene), std::isnan(value) ? "missing" : fmt::format("{}", value),
                     name_sample(sample));
}

template <class Change>
void Measurements::change_values(const Change& change) {
  const MatrixView<double> old = values();
  if (changed_.rows() == 0) changed_ = Matrix<double>(old.rows(), old.cols());
  workers_.for_rows(old.rows(), old.cols(), [&](Index i) {
    for (Index j = 0; j < old.cols(); ++j) changed_(i, j) = change(old(i, j), j);
  });
  input_.values = changed_.view();
}

Measurements::Measurements(const Workers& workers, const ExpressionView& input) : workers_(workers), input_(input) {
  check_shape(input);
  take_census();
  for (Index gene = 0; gene < values().rows(); ++gene) {
    const GeneCensus& census = census_[gene];
    if (census.least < -kLargestValue || census.most > kLargestValue) {
      refuse("{}; values must be finite and within {}, so correct it or mark it as missing",
             name_first_value(gene, [](double value) { return std::abs(value) > kLargestValue; }), kLargestValue);
    }
    if (census.negative > 0 && scale() == Scale::counts) {
      refuse("{}, but counts cannot be negative; for logged values use --scale log2",
             name_first_value(gene, [](double value) { return value < 0; }));
    }
    if (scale() == Scale::linear) negatives_zeroed_ += census.negative;
  }
  if (negatives_zeroed_ > 0) {
    change_values([](double value, Index /*sample*/) { return value < 0 ? 0 : value; });
    take_census();
  }
}

void Measurements::take_census() {
  census_.resize(values().rows());
  workers_.for_rows(values().rows(), values().cols(),
                    [&](Index gene) { census_[gene] = census_of(values(), gene); });
}

std::string Measurements::name_gene(Index gene) const { return name_of("gene", input_.genes, gene); }
std::string Measurements::name_sample(Index sample) const { return name_of("sample", input_.samples, sample); }

Matrix<double> Measurements::gather(std::span<const Index> genes) const {
  return submatrix(workers_, values(), genes, all_indices(values().cols()));
}

void Measurements::refuse_empty_samples(std::span<const Index> genes) const {
  // Among signed values, such as copy-number calls, 0 is a measurement like any other.
  const bool is_signed = std::ranges::any_of(genes, [&](Index gene) { return census_[gene].negative > 0; });
  const auto is_measured = [=](double value) { return is_signed ? !std::isnan(value) : value > 0; };
  const auto is_empty = [&](Index sample) {
    return std::ranges::none_of(genes, [&](Index gene) { return is_measured(values()(gene, sample)); });
  };
  for (Index sample = 0; sample < values().cols(); ++sample) {
    if (is_empty(sample)) refuse("{} has nothing but zeros and gaps; remove it", name_sample(sample));
  }
}

void Measurements::refuse_gaps(std::span<const Index> genes) const {
  for (const Index gene : genes) {
    if (census_[gene].missing == 0) continue;
    refuse("{}, and RECODE cannot take gaps; remove such genes, or do without denoising",
           name_first_value(gene, [](double value) { return std::isnan(value); }));
  }
}

void Measurements::undo_log() {
  if (scale() != Scale::log2) return;
  const auto is_no_log = [](double value) { return value < 0 || value > kLargestLog; };
  for (Index gene = 0; gene < values().rows(); ++gene) {
    if (census_[gene].least >= 0 && census_[gene].most <= kLargestLog) continue;
    refuse(
        "{}, so it cannot be log2(x + 1), which RECODE, --normalise and --published must undo; "
        "check --scale, or do without those",
        name_first_value(gene, is_no_log));
  }
  change_values([](double value, Index /*sample*/) { return formulas::exp2(value) - 1; });
  input_.scale = Scale::linear;
}

void Measurements::make_count_like(std::span<const Index> genes, Total total) {
  if (scale() == Scale::counts) return;
  undo_log();
  std::vector<double> sums = column_sums(workers_, values(), genes);
  if (total == Total::mean_sample) {
    std::ranges::fill(sums, std::ranges::fold_left(sums, 0.0, std::plus()) / static_cast<double>(sums.size()));
  }
  for (double& sum : sums) sum = sum > 0 ? kCountLikeTotal / sum : 0;
  change_values([&](double value, Index sample) { return value * sums[sample]; });
}

}  // namespace coexkit
