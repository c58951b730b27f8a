// The hot kernels on one core, each as a share of the rate that its inner instruction reaches alone.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <chrono>
#include <functional>
#include <numeric>
#include <random>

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
#include "cpu/smo-inl.hpp"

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
double cached_multiply_add_rate() {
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

struct MultiplyThenAdd {
  HWY_INLINE Vector<float> operator()(Vector<float> a, Vector<float> b, Vector<float> sum) const {
    return hn::Add(sum, hn::Mul(a, b));
  }
};

double multiply_add_rate() { return lanes_per_second<double, MultiplyAdd>(); }
double short_multiply_add_rate() { return 2 * lanes_per_second<Pair, MultiplyAddPairs>(); }
double word_rate() { return lanes_per_second<BitWord, CountShared>(); }
double float_operation_rate() { return 2 * lanes_per_second<float, MultiplyThenAdd>(); }

// The vector operations of the solver's steps, over the time of whole fits. The labels are unrelated to the values.
double solver_operation_rate(const Buffer<float>& values, Index samples) {
  constexpr Index kOperationsPerSample = 15;
  constexpr Index32 kFolds = 5;
  std::vector<Label> labels(samples);
  std::vector<Index32> folds(samples);
  for (Index32 s = 0; s < samples; ++s) {
    labels[s] = s % 3 == 0 ? kGroupA : kGroupB;
    folds[s] = s % kFolds;
  }
  const Workers workers(1);
  Dissimilarities dissimilarities(samples);
  Solver solver(workers, dissimilarities);
  std::vector<float> decisions(samples);
  std::chrono::duration<double> taken{};
  for (std::array<Index32, 5> genes{}; genes.back() + 1 + std::ssize(genes) <= values.rows();) {
    std::ranges::iota(genes, genes.back() + 1);
    dissimilarities.measure(values, genes);
    const auto start = std::chrono::steady_clock::now();
    solver.cross_validate(labels.data(), folds.data(), kFolds, decisions);
    taken += std::chrono::steady_clock::now() - start;
  }
  return static_cast<double>(solver.steps_taken() * samples * kOperationsPerSample) / taken.count();
}

}  // namespace
}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coexkit::cpu {
HWY_EXPORT(multiply_add_rate);
HWY_EXPORT(short_multiply_add_rate);
HWY_EXPORT(word_rate);
HWY_EXPORT(float_operation_rate);
HWY_EXPORT(cached_multiply_add_rate);
HWY_EXPORT(solver_operation_rate);

namespace {

constexpr Index kGenes = 6000;
constexpr Index kSamples = 1000;
constexpr Index kRelabellings = 4000;
constexpr Index kPatients = 1000;
constexpr Index kNeighbours = 20;
constexpr Index kRounds = 20;

using Rate = std::function<double()>;

struct Bound {
  std::string_view name;
  Rate peak;
};

// The peak and the kernel take turns, and each keeps its best, since a shared machine's speed swings.
void print_share(std::string_view kernel, const Bound& bound, const Rate& measure) {
  constexpr int kTurns = 5;
  double peak = 0;
  double rate = 0;
  for (int turn = 0; turn < kTurns; ++turn) {
    peak = std::max(peak, bound.peak());
    rate = std::max(rate, measure());
  }
  fmt::print("| {} | {} | {:.3g} | {:.0f}% |\n", kernel, bound.name, peak / 1e9, 100 * rate / peak);
}

template <class Work>
Rate in_stage(std::string_view stage, double operations, Work work) {
  return [=] {
    Context context({.device = Device::cpu, .threads = 1});
    (void)work(context);
    return operations / std::ranges::find(context.stages(), stage, &StageRecord::name)->seconds;
  };
}

// Reads a triangle by columns, in an order that reuses no cache line, and with no read waiting for another.
double column_read_rate(const SymmetricMatrix<double>& triangle) {
  constexpr Index kStride = 611;  // Coprime to the sizes.
  constexpr Index kLookAhead = 32;
  const Index size = triangle.size();
  std::vector<double> column(size);
  const auto start = std::chrono::steady_clock::now();
  for (Index k = 0; k < size; ++k) {
    const double* top = triangle.data() + k * kStride % size;
#pragma GCC novector
    for (Index row = k * kStride % size; row < size; ++row) {
      __builtin_prefetch(top + triangle_size(std::min(row + kLookAhead, size - 1)));
      column[row] = top[triangle_size(row)];
    }
    benchmark::DoNotOptimize(column.data());
    benchmark::ClobberMemory();
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return static_cast<double>(triangle_size(size)) / taken.count();
}

void print_ward_share(Context& context, MatrixView<double> points) {
  const auto distances = [&] {
    SymmetricMatrix<double> result = correlate(context, points);
    for (double& r : std::span(result.data(), triangle_size(result.size()))) r = std::sqrt(1 - r);
    return result;
  };
  print_share(fmt::format("Ward, {} points", points.rows()),
              {"Reading each distance once, by columns", [&] { return column_read_rate(distances()); }},
              in_stage("ward", static_cast<double>(triangle_size(points.rows())),
                       [&](Context& own) { return ward(own, distances()); }));
}

void print_solver_share(Index samples) {
  constexpr Index kRows = 2000;
  const Index cols = round_up(samples, kSvmPadding);
  Buffer<float> scores(kRows, cols, Storage(bytes_of<float>(kRows * cols)));
  std::mt19937 random(samples);
  std::normal_distribution<float> normal;
  std::generate_n(scores.data(), scores.size(), [&] { return normal(random); });
  print_share(fmt::format("SVM solver, {} samples", samples),
              {"Vector operations in float", HWY_DYNAMIC_DISPATCH(float_operation_rate)},
              [&] { return HWY_DYNAMIC_DISPATCH(solver_operation_rate)(scores, samples); });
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
  const Bound multiply_adds{"FMA in double", HWY_DYNAMIC_DISPATCH(multiply_add_rate)};
  constexpr double kPairs = 0.5 * kGenes * kGenes;
  print_share("Correlations", multiply_adds,
              in_stage("correlate", kPairs * kSamples, [&](Context& own) { return correlate(own, values); }));
  print_share("T T'", multiply_adds, in_stage("distances", kPairs * kGenes, [&](Context& own) {
                return gtom_tree(own, network, {.steps = 1});
              }));
  // At this cutoff there are hardly any edges, and no pair is ruled out before the last stage.
  print_share("Edges", {"16-bit multiply-add", HWY_DYNAMIC_DISPATCH(short_multiply_add_rate)},
              in_stage("edges", kPairs * kSamples,
                       [&](Context& own) { return correlation_network(own, values, {.cutoff = 0.12}); }));
  print_share("Overlap", {"AND and popcount of a word", HWY_DYNAMIC_DISPATCH(word_rate)},
              in_stage("gtom", kPairs * kGenes / kWordBits,
                       [&](Context& own) { return gtom(own, network, {.steps = 1}); }));
  print_share("Max-t", multiply_adds,
              in_stage("permutations", 0.5 * kSamples * kGenes * kRelabellings,
                       [&](Context& own) { return permute_halves(own, values); }));
  print_share("Fusion", {"FMA on the second-level cache", HWY_DYNAMIC_DISPATCH(cached_multiply_add_rate)},
              in_stage("fusion", 4.0 * kPatients * kPatients * kNeighbours * kRounds,
                       [&](Context& own) { return fuse_twice(own, values); }));
  for (const Index points : {Index{1500}, kGenes}) print_ward_share(context, values.corner(points, 20));
  for (const Index samples : {52, 500}) print_solver_share(samples);
}

}  // namespace
}  // namespace coexkit::cpu

int main() try { coexkit::cpu::print_shares(); } catch (const std::exception& error) {
  (void)std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
#endif
