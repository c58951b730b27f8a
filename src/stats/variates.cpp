#include "stats/variates.hpp"

#include <cmath>
#include <numbers>
#include <ranges>
#include <vector>

#include "formulas/elementary.hpp"

namespace coexkit {
namespace {

double stirling_log_factorial(double k) {
  // Stirling's series is good to 1e-10 from 10 on; smaller arguments are shifted up.
  double x = k + 1;
  double shift = 1;
  while (x < 10) shift *= x++;
  const double r = 1 / (x * x);
  const double correction = (1.0 / 12 - r * (1.0 / 360 - r / 1260)) / x;
  return (x - 0.5) * formulas::log(x) - x + 0.5 * formulas::log(2 * std::numbers::pi) + correction -
         formulas::log(shift);
}

double log_factorial(double k) {
  constexpr int kTabulated = 2048;
  static const std::vector table(std::from_range,
                                 std::views::iota(0, kTabulated) | std::views::transform(stirling_log_factorial));
  return k < kTabulated ? table[static_cast<int>(k)] : stirling_log_factorial(k);
}

double poisson_by_products(formulas::Random& random, double mean) {
  const double limit = formulas::exp(-mean);
  double count = 0;
  double product = random.uniform();
  while (product > limit) {
    product *= random.uniform();
    ++count;
  }
  return count;
}

// Transformed rejection with a squeeze (Hormann, 1993), for means of at least 10.
struct PoissonHat {
  double mean = 0;
  double b = 0.931 + 2.53 * std::sqrt(mean);
  double a = -0.059 + 0.02483 * b;
  double squeeze = 0.9277 - 3.6224 / (b - 2);
};

double poisson_by_rejection(formulas::Random& random, const PoissonHat& hat) {
  const auto [mean, b, a, squeeze] = hat;
  for (;;) {
    const double u = random.uniform() - 0.5;
    const double v = random.uniform();
    const double margin = 0.5 - std::abs(u);
    const double count = std::floor((2 * a / margin + b) * u + mean + 0.43);
    if (margin >= 0.07 && v <= squeeze) return count;
    if (count < 0 || (margin < 0.013 && v > margin)) continue;
    const double hat_area = 1.1239 + 1.1328 / (b - 3.4);
    const double log_height = formulas::log(v * hat_area / (a / (margin * margin) + b));
    if (log_height <= count * formulas::log(mean) - mean - log_factorial(count)) return count;
  }
}

// Marsaglia's polar method.
struct PointInDisc {
  double x = 0;
  double squared_radius = 1;

  static PointInDisc draw(formulas::Random& random) {
    PointInDisc point;
    while (point.squared_radius >= 1) {
      const double x = 2 * random.uniform() - 1;
      const double y = 2 * random.uniform() - 1;
      point = {x, x * x + y * y};
    }
    return point;
  }

  [[nodiscard]] double normal() const { return x * std::sqrt(-2 * formulas::log(squared_radius) / squared_radius); }
};

double draw_poisson(formulas::Random& random, const PoissonHat& hat) {
  return hat.mean < 10 ? poisson_by_products(random, hat.mean) : poisson_by_rejection(random, hat);
}

}  // namespace

double draw_normal(formulas::Random& random) { return PointInDisc::draw(random).normal(); }

Variates draw_normals(std::span<formulas::Random> streams) {
  std::array<PointInDisc, kMostStreams> points;
  for (std::size_t k = 0; k < streams.size(); ++k) points[k] = PointInDisc::draw(streams[k]);
  Variates normals;
  for (std::size_t k = 0; k < kMostStreams; ++k) normals[k] = points[k].normal();
  return normals;
}

Variates draw_poissons(std::span<formulas::Random> streams, const Variates& means) {
  std::array<PoissonHat, kMostStreams> hats;
  for (std::size_t k = 0; k < kMostStreams; ++k) hats[k] = {means[k]};
  Variates counts{};
  for (std::size_t k = 0; k < streams.size(); ++k) counts[k] = draw_poisson(streams[k], hats[k]);
  return counts;
}

}  // namespace coexkit
