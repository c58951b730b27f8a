#include "network/shuffler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "formulas/correlation.hpp"
#include "formulas/elementary.hpp"
#include "formulas/ordered_sum.hpp"
#include "formulas/random.hpp"
#include "network/correlation.hpp"
#include "prepare/rows.hpp"

namespace coexkit {
namespace {

constexpr Index kStratumSize = 5;
constexpr double kReplicateCorrelation = 0.9;
constexpr std::size_t kLargestReplicateSet = 4;

// Size factors already say how deep counts are. Otherwise, what they leave shows in the values.
std::vector<double> sample_levels(const Workers& workers, const Cohort& cohort, const Matrix<double>& values) {
  const SizeFactors& sizes = cohort.sizes();
  const bool known = cohort.measurements().scale() == Scale::counts && sizes.method != Normalisation::none;
  std::vector<double> levels = known ? std::vector<double>(values.cols()) : median_deviations(workers, values);
  for (Index j = 0; j < values.cols(); ++j) levels[j] += formulas::log2(sizes.factors[j]);
  return levels;
}

// Samples as rows, and genes as z-scores.
Matrix<double> sample_profiles(const Workers& workers, Matrix<double> values) {
  constexpr Index kGenesPerBlock = 64;
  Matrix<double> profiles(values.cols(), values.rows());
  workers.for_chunks(values.rows(), kGenesPerBlock, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i)
      formulas::standardise_row(formulas::OneThread(), &values(i, 0), values.cols());
    for (Index j = 0; j < values.cols(); ++j) {
      for (Index i = begin; i < end; ++i) profiles(j, i) = values(i, j);
    }
  });
  return profiles;
}

std::vector<Group> find_replicates(Runtime& runtime, Matrix<double> profiles) {
  const Index samples = profiles.rows();
  Backend& backend = runtime.backend_for({Task::edges, samples, profiles.cols()});
  Thresholded links = backend.threshold(upload_unit_rows(backend, std::move(profiles), Correlation::pearson),
                                        {.cutoffs = {&kReplicateCorrelation, 1}, .keep_edges = true});
  std::vector<Group> sets = find_components(Network(backend.download(std::move(links.edges)))).members;
  std::erase_if(sets, [](const Group& set) { return set.size() > kLargestReplicateSet; });

  Index replicated = 0;
  for (Group& set : sets) {
    std::ranges::sort(set);
    replicated += std::ssize(set);
  }
  if (2 * replicated <= samples) return {};
  std::ranges::sort(sets);
  return sets;
}

}  // namespace

Shuffler::Shuffler(Runtime& runtime, const Cohort& cohort, std::uint64_t seed)
    : workers_(runtime.workers()), cohort_(cohort), seed_(seed) {
  Matrix<double> values = cohort.transformed(cohort.usable());
  levels_ = sample_levels(workers_, cohort, values);
  cohort.fill_gaps(values);
  replicates_ = find_replicates(runtime, sample_profiles(workers_, std::exchange(values, {})));

  const std::vector<Index> set_of = label_groups(replicates_, std::ssize(levels_));
  for (Index sample = 0; sample < std::ssize(levels_); ++sample) {
    if (set_of[sample] == 0 || replicates_[set_of[sample] - 1].front() == sample) samples_.push_back(sample);
  }
  std::ranges::stable_sort(samples_, {}, [&](Index sample) { return levels_[sample]; });
}

std::vector<double> Shuffler::size_factors() const { return picked(cohort_.sizes().factors, samples_); }

Matrix<double> Shuffler::shuffled(std::span<const Index> genes) const {
  const MatrixView<double> source = cohort_.measurements().values();
  const bool logged = cohort_.measurements().scale() == Scale::log2;
  const Index count = std::ssize(samples_);
  const Index strata = std::max<Index>(1, count / kStratumSize);
  std::vector<Index> stratum_starts(strata + 1);
  for (Index s = 0; s <= strata; ++s) stratum_starts[s] = ceil_div(s * count, strata);
  std::vector<double> depths(levels_.size());
  std::ranges::transform(levels_, depths.begin(), [](double level) { return formulas::exp2(level); });

  Matrix<double> result(std::ssize(genes), count);
  workers_.for_chunks(result.rows(), Workers::rows_per_chunk(count), [&](Index begin, Index end) {
    std::vector<Index> donors;
    for (Index i = begin; i < end; ++i) {
      donors = samples_;
      formulas::Random random(seed_, formulas::Stream::chance_shuffle, genes[i]);
      for (Index s = 0; s < strata; ++s) {
        random.shuffle(&donors[stratum_starts[s]], stratum_starts[s + 1] - stratum_starts[s]);
      }
      for (Index k = 0; k < count; ++k) {
        const Index from = donors[k];
        const Index to = samples_[k];
        const double value = source(genes[i], from);
        result(i, k) = logged ? value + (levels_[to] - levels_[from]) : value * (depths[to] / depths[from]);
      }
    }
  });
  return result;
}

}  // namespace coexkit
