#include "support/reference_statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace coexkit::test::reference {
namespace {

struct Sample {
  std::vector<double> values;

  [[nodiscard]] double size() const { return static_cast<double>(values.size()); }
  [[nodiscard]] double mean() const {
    return values[0] + std::accumulate(values.begin(), values.end(), 0.0, [&](double sum, double x) {
                         return sum + (x - values[0]);
                       }) / size();
  }
  [[nodiscard]] double covariance(const Sample& other) const {
    const double own_mean = mean();
    const double other_mean = other.mean();
    double sum = 0;
    for (std::size_t k = 0; k < values.size(); ++k) sum += (values[k] - own_mean) * (other.values[k] - other_mean);
    return sum / (size() - 1);
  }
  [[nodiscard]] double variance() const { return covariance(*this); }
};

template <class Value>
Sample group_of(std::span<const Label> labels, Label group, const Value& value) {
  Sample sample;
  for (Index s = 0; s < std::ssize(labels); ++s) {
    if (labels[s] == group) sample.values.push_back(value(s));
  }
  return sample;
}

double ratio(double difference, double squared_error) {
  return difference == 0 ? 0 : difference / std::sqrt(squared_error);
}

// The dual problem, by steps on the pair that most violates its conditions, from zero.
class Svm {
 public:
  Svm(const Matrix<double>& kernel, std::span<const Label> labels, const std::vector<Index>& training)
      : labels_(labels), training_(training), alpha_(labels.size()), cost_(labels.size()), sums_(labels.size()) {
    for (const Index s : training) {
      const Index alike = std::ranges::count(training, labels[s], [&](Index other) { return labels[other]; });
      cost_[s] = fraction(std::ssize(training), 2 * alike);
    }
    for (auto [up, down] = worst_pair(0); residual(up) - residual(down) > 1e-10;
         std::tie(up, down) = worst_pair(0)) {
      const double wanted = (residual(up) - residual(down)) / std::max(2 - 2 * kernel(up, down), 1e-12);
      const double step = std::min({wanted, room(up, 1), room(down, -1)});
      alpha_[up] += y(up) * step;
      alpha_[down] -= y(down) * step;
      for (Index s = 0; s < kernel.cols(); ++s) sums_[s] += step * (kernel(up, s) - kernel(down, s));
    }
  }

  [[nodiscard]] double decision(Index sample) const {
    const auto [up, down] = worst_pair(1e-4);
    return sums_[sample] + (residual(up) + residual(down)) / 2;
  }

 private:
  [[nodiscard]] double y(Index s) const { return labels_[s] == kGroupA ? 1 : -1; }
  [[nodiscard]] double residual(Index s) const { return y(s) - sums_[s]; }
  [[nodiscard]] double room(Index s, double way) const { return y(s) == way ? cost_[s] - alpha_[s] : alpha_[s]; }

  [[nodiscard]] std::pair<Index, Index> worst_pair(double slack) const {
    const auto worst = [&](double way) {
      return std::ranges::max(training_, {}, [&](Index s) {
        return room(s, way) > (slack + 1e-14) * cost_[s] ? way * residual(s) : -1e9;
      });
    };
    return {worst(1), worst(-1)};
  }

  std::span<const Label> labels_;
  const std::vector<Index>& training_;
  std::vector<double> alpha_;
  std::vector<double> cost_;
  std::vector<double> sums_;
};

}  // namespace

StudentT t_test(std::span<const double> values, std::span<const Label> labels, Variance variance) {
  if (variance == Variance::paired) {
    const Sample gaps = group_of(labels, kGroupA, [&](Index s) { return values[s] - values[s ^ 1]; });
    return {ratio(gaps.mean(), gaps.variance() / gaps.size()), gaps.size() - 1};
  }
  const Sample a = group_of(labels, kGroupA, [&](Index s) { return values[s]; });
  const Sample b = group_of(labels, kGroupB, [&](Index s) { return values[s]; });
  if (variance == Variance::pooled) {
    const double df = a.size() + b.size() - 2;
    const double pooled = ((a.size() - 1) * a.variance() + (b.size() - 1) * b.variance()) / df;
    return {ratio(a.mean() - b.mean(), pooled / a.size() + pooled / b.size()), df};
  }
  const double of_a = a.variance() / a.size();
  const double of_b = b.variance() / b.size();
  const double both = of_a + of_b;
  return {ratio(a.mean() - b.mean(), both),
          1 / (std::pow(of_a / both, 2) / (a.size() - 1) + std::pow(of_b / both, 2) / (b.size() - 1))};
}

double correlation_gap(const Matrix<double>& columns, IndexRange members, std::span<const Label> labels) {
  const auto fisher_z = [&](Index i, Index j, Label group) {
    const Sample x = group_of(labels, group, [&](Index s) { return columns(s, i); });
    const Sample y = group_of(labels, group, [&](Index s) { return columns(s, j); });
    return std::atanh(std::clamp(ratio(x.covariance(y), x.variance() * y.variance()), -1 + 1e-12, 1 - 1e-12));
  };
  double sum = 0;
  for (Index i = members.begin; i < members.end; ++i) {
    for (Index j = members.begin; j < i; ++j) sum += fisher_z(i, j, kGroupA) - fisher_z(i, j, kGroupB);
  }
  return std::abs(sum) * fraction(2, members.size() * (members.size() - 1));
}

std::vector<double> svm_decisions(const Matrix<double>& z, std::span<const Label> labels,
                                  std::span<const Index32> folds) {
  const Index samples = z.cols();
  Matrix<double> kernel(samples, samples, 1.0);
  for (Index gene = 0; gene < z.rows(); ++gene) {
    for (Index k = 0; k < samples * samples; ++k) {
      kernel.values()[k] *=
          std::exp(-std::pow(z(gene, k / samples) - z(gene, k % samples), 2) / static_cast<double>(z.rows()));
    }
  }
  std::vector<double> decisions(samples);
  for (Index32 fold = 0; fold <= std::ranges::max(folds); ++fold) {
    std::vector<Index> training = all_indices(samples);
    std::erase_if(training, [&](Index s) { return folds[s] == fold; });
    const Svm svm(kernel, labels, training);
    for (Index s = 0; s < samples; ++s) {
      if (folds[s] == fold) decisions[s] = svm.decision(s);
    }
  }
  return decisions;
}

}  // namespace coexkit::test::reference
