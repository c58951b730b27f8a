// The hot kernels on one core, each as a share of the rate that its inner instruction reaches alone.

#include <fmt/core.h>

#include <chrono>

#include <coexkit/correlation.hpp>
#include <coexkit/gtom.hpp>
#include <coexkit/permute.hpp>
#include <coexkit/similarity.hpp>
#include <coexkit/simulate.hpp>
#include <coexkit/ward.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "peaks.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once per instruction set.
#include <hwy/highway.h>

#include "cpu/accumulators-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {
namespace {

// One factor comes from the first-level cache, so that the compiler can hoist nothing. The sums hide all latency.
template <class T, class Accumulate>
double lanes_per_second() {
  constexpr Index kSteps = 20'000'000;
  // More sums of integers would spill from 16 registers.
  constexpr Index kPairs = kLanes<double> == 8 ? 10 : 3 + 2 * Index{std::floating_point<T>};
  constexpr Index kPlaces = 16;
  const hn::ScalableTag<T> d;
  static volatile T zero = 0;
  const Matrix<T> factors(kPlaces + kPairs, kLanes<T>, T{zero});
  const std::array others{hn::Set(d, zero), hn::Set(d, zero)};
  std::array<Vector<T>, 2 * kPairs> sums;
#pragma GCC unroll 20
  for (Index k = 0; k < 2 * kPairs; ++k) sums[k] = hn::Zero(d);
  const auto start = std::chrono::steady_clock::now();
  for (Index step = 0; step < kSteps; ++step) {
    const T* own = factors.data() + (step & (kPlaces - 1)) * kLanes<T>;
#pragma GCC unroll 20
    for (Index k = 0; k < 2 * kPairs; ++k)
      sums[k] = Accumulate()(hn::Load(d, own + k / 2 * kLanes<T>), others[k % 2], sums[k]);
  }
#pragma GCC unroll 20
  for (Index k = 0; k < 2 * kPairs; ++k) zero = hn::GetLane(sums[k]);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return static_cast<double>(kSteps * 2 * kPairs * kLanes<T>) / taken.count();
}

// Multiply-adds that each take a fresh vector from the second-level cache.
double lanes_from_cache_per_second() {
  constexpr Index kPasses = 20'000;
  constexpr Index kVectors = (Index{128} << 10) / bytes_of<double>(kLanes<double>);
  constexpr Index kSums = 8;
  const hn::ScalableTag<double> d;
  static volatile double zero = 0;
  const Matrix<double> factors(kVectors, kLanes<double>, double{zero});
  const auto other = hn::Set(d, zero);
  std::array<Vector<double>, kSums> sums;
  sums.fill(hn::Zero(d));
  const auto start = std::chrono::steady_clock::now();
  for (Index round = 0; round < kPasses; ++round) {
    for (Index first = 0; first < kVectors; first += kSums) {
      for (Index k = 0; k < kSums; ++k) sums[k] = hn::MulAdd(hn::Load(d, &factors(first + k, 0)), other, sums[k]);
    }
  }
  for (const auto& sum : sums) zero = hn::GetLane(sum);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return static_cast<double>(kPasses * kVectors * kLanes<double>) / taken.count();
}

std::array<double, 4> peak_rates() {
  return {lanes_per_second<double, MultiplyAdd>(), 2 * lanes_per_second<Pair, MultiplyAddPairs>(),
          lanes_per_second<BitWord, CountShared>(), lanes_from_cache_per_second()};
}

}  // namespace
}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coexkit::cpu {
HWY_EXPORT(peak_rates);

namespace {

constexpr Index kGenes = 6000;
constexpr Index kSamples = 1000;
constexpr Index kRelabellings = 4000;
constexpr Index kPatients = 1000;
constexpr Index kNeighbours = 20;
constexpr Index kRounds = 20;

struct Bound {
  std::string_view name;
  std::size_t rate;  // Its place in peak_rates().
};

constexpr Bound kMultiplyAdds{"FMA in double", 0};
constexpr Bound kShortMultiplyAdds{"16-bit multiply-add", 1};
constexpr Bound kWords{"AND and popcount of a word", 2};
constexpr Bound kFromCache{"FMA on the second-level cache", 3};

// The peak and one stage of some work take turns, and each keeps its best, since a shared machine's speed swings.
template <class Work>
void print_share(std::string_view kernel, Bound bound, double operations, std::string_view stage,
                 const Work& work) {
  constexpr int kTurns = 7;
  double peak = 0;
  double rate = 0;
  for (int turn = 0; turn < kTurns; ++turn) {
    peak = std::max(peak, HWY_DYNAMIC_DISPATCH(peak_rates)()[bound.rate]);
    Context context({.device = Device::cpu, .threads = 1});
    (void)work(context);
    rate = std::max(rate, operations / std::ranges::find(context.stages(), stage, &StageRecord::name)->seconds);
  }
  fmt::print("| {} | {} | {:.0f} | {:.0f}% |\n", kernel, bound.name, peak / 1e9, 100 * rate / peak);
}

PermuteResult permute_halves(Context& context, MatrixView<double> values) {
  Design design{std::vector<Label>(kSamples, kGroupA)};
  std::fill_n(design.labels.begin(), kSamples / 2, kGroupB);
  return permute(context, design, WelchT{values}, {kRelabellings, 1, Correction::max_t});
}

// Each round makes two sparse products for each of the two views.
SymmetricMatrix<double> fuse_twice(Context& context, MatrixView<double> values) {
  std::vector<SymmetricMatrix<double>> views;
  for (int view = 0; view < 2; ++view) {
    SymmetricMatrix<double>& similarity =
        views.emplace_back(correlate(context, values.corner(kPatients, kSamples)));
    for (double& entry : std::span(similarity.data(), triangle_size(kPatients))) entry += 1;
  }
  return join_views(context, std::move(views), {.neighbours = kNeighbours, .rounds = kRounds});
}

void print_shares() {
  Context context({.device = Device::cpu});
  const Simulation noise =
      simulate(context, {.genes = kGenes, .samples = kSamples, .modules = 0, .scale = Scale::log2});
  const MatrixView<double> values = noise.expression.values.view();
  // Dense and without structure, so that no tile is skipped.
  const Network network = correlation_network(context, values, {.cutoff = 0.03}).edges;

  fmt::print("| Kernel | Bound by | Peak (10^9/s) | Share |\n|---|---|---|---|\n");
  constexpr double kPairs = 0.5 * kGenes * kGenes;
  print_share("Correlations", kMultiplyAdds, kPairs * kSamples, "correlate",
              [&](Context& own) { return correlate(own, values); });
  print_share("T T'", kMultiplyAdds, kPairs * kGenes, "distances",
              [&](Context& own) { return gtom_tree(own, network, {.steps = 1}); });
  // At this cutoff there are hardly any edges, and no tile is ruled out before its last stage.
  print_share("Edges", kShortMultiplyAdds, kPairs * kSamples, "edges",
              [&](Context& own) { return correlation_network(own, values, {.cutoff = 0.15}); });
  print_share("Overlap", kWords, kPairs * kGenes / kWordBits, "gtom",
              [&](Context& own) { return gtom(own, network, {.steps = 1}); });
  print_share("Max-t", kMultiplyAdds, 0.5 * kSamples * kGenes * kRelabellings, "permutations",
              [&](Context& own) { return permute_halves(own, values); });
  print_share("Fusion", kFromCache, 4.0 * kPatients * kPatients * kNeighbours * kRounds, "fusion",
              [&](Context& own) { return fuse_twice(own, values); });
}

}  // namespace
}  // namespace coexkit::cpu

int main() try { coexkit::cpu::print_shares(); } catch (const std::exception& error) {
  (void)std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
#endif
