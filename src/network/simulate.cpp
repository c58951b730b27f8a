#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include <coexkit/simulate.hpp>

#include "core/refuse.hpp"
#include "formulas/elementary.hpp"
#include "runtime/runtime.hpp"
#include "stats/variates.hpp"

namespace coexkit {
namespace {

using formulas::Random;
using formulas::Stream;

// In log2 units: how genes differ in level, and the range of each one's standard deviation across samples.
constexpr double kLevelSpread = 1.5;
constexpr double kLeastDeviation = 0.7;
constexpr double kMostDeviation = 1.3;

// In standard deviations of a module's activity.
constexpr double kSubtypeShift = 3;

void check_options(const SimulateOptions& options, double depth_sd) {
  constexpr Index kLargestCount = 100'000'000;
  check_range("--genes", options.genes, 1, kLargestCount);
  check_range("--samples", options.samples, 1, kLargestCount);
  check_range("--modules", options.modules, 0, kLargestCount);
  check_range("--module-size", options.module_size, 1, kLargestCount);
  check_range("--subtypes", options.subtypes, 0, 26);
  check_range("--strongest", options.strongest, 0, 1);
  check_range("--weakest", options.weakest, 0, options.strongest);
  check_range("--depth-sd", depth_sd, 0, 3);
  check_range("--median-count", options.median_count, 1e-3, 1e6);
  if (options.modules * options.module_size > options.genes) {
    refuse("{} modules of {} genes need more than the {} genes; raise --genes, or lower --modules or --module-size",
           options.modules, options.module_size, options.genes);
  }
}

std::vector<std::string> numbered(std::string_view prefix, Index count) {
  const std::size_t digits = std::to_string(count).size();
  std::vector<std::string> names(count);
  for (Index k = 0; k < count; ++k) names[k] = fmt::format("{}{:0{}}", prefix, k + 1, digits);
  return names;
}

Matrix<double> draw_normal_rows(std::uint64_t seed, Stream stream, Index rows, Index cols) {
  Matrix<double> values(rows, cols);
  for (Index i = 0; i < rows; ++i) {
    Random random(seed, stream, i);
    for (double& value : values.row(i)) value = draw_normal(random);
  }
  return values;
}

struct GeneTraits {
  double level;
  double deviation;
  double signal;  // The weights of its module's activity and of its own noise.
  double noise;
};

GeneTraits draw_traits(Random& random, const SimulateOptions& options, bool is_in_module) {
  const auto between = [&](double low, double high) { return low + (high - low) * random.uniform(); };
  const double level = formulas::log2(options.median_count) + kLevelSpread * draw_normal(random);
  const double deviation = between(kLeastDeviation, kMostDeviation);
  const double share = is_in_module ? between(options.weakest, options.strongest) : 0;
  return {level, deviation, std::sqrt(share), std::sqrt(1 - share)};
}

// A row for each module, after one for no module.
Matrix<double> draw_activities(const SimulateOptions& options) {
  auto activities = draw_normal_rows(options.seed, Stream::simulated_factor, options.modules + 1, options.samples);
  for (Index module = 1; options.subtypes > 0 && module <= options.modules; ++module) {
    for (Index j = (module - 1) % options.subtypes; j < options.samples; j += options.subtypes)
      activities(module, j) += kSubtypeShift;
  }
  return activities;
}

void draw_genes(const SimulateOptions& options, MatrixView<double> activities, std::span<const double> log_depths,
                Index first, Index count, Simulation& simulation) {
  const auto modules = std::span(simulation.module).subspan(first, count);
  std::vector<Random> streams;
  std::vector<GeneTraits> genes;
  for (Index k = 0; k < count; ++k) {
    Random& stream = streams.emplace_back(options.seed, Stream::simulated_gene, first + k);
    genes.push_back(draw_traits(stream, options, modules[k] != 0));
  }
  for (Index j = 0; j < options.samples; ++j) {
    Variates values = draw_normals(streams);
    for (Index k = 0; k < count; ++k) {
      const double score = genes[k].signal * activities(modules[k], j) + genes[k].noise * values[k];
      values[k] = genes[k].level + genes[k].deviation * score + log_depths[j];
    }
    if (options.scale != Scale::log2)
      std::ranges::transform(values, values.begin(), [](double x) { return formulas::exp2(x); });
    if (options.scale == Scale::counts) values = draw_poissons(streams, values);
    for (Index k = 0; k < count; ++k) simulation.expression.values(first + k, j) = values[k];
  }
}

void add_patients(Simulation& simulation, const SimulateOptions& options) {
  constexpr double kFirstMedianDays = 3000;
  constexpr double kLongestFollowUp = 4000;
  simulation.clinical = {"the simulated patients", {"sample", "subtype", "stage", "days", "dead"}, {}};
  for (Index j = 0; j < options.samples; ++j) {
    Random random(options.seed, Stream::simulated_patient, j);
    const auto subtype = static_cast<int>(j % options.subtypes);
    const double death = -std::ldexp(kFirstMedianDays, -subtype) * formulas::log2(random.uniform());
    const double last_visit = kLongestFollowUp * random.uniform();
    const Outcome outcome{std::ceil(std::min(death, last_visit)), death < last_visit};
    simulation.outcomes.push_back(outcome);
    simulation.clinical.rows.push_back({simulation.expression.samples[j],
                                        {static_cast<char>('A' + subtype)},
                                        random.uniform() < 0.5 ? "I" : "II",
                                        fmt::format("{}", outcome.time),
                                        outcome.event ? "1" : "0"});
  }
}

void add_interactions(Simulation& simulation, Index modules) {
  simulation.interactions.genes = simulation.expression.genes;
  std::vector<std::vector<Index>> members(modules + 1);
  for (const auto [gene, module] : std::views::enumerate(simulation.module)) {
    for (const Index partner : members[module] | std::views::reverse | std::views::take(2))
      simulation.interactions.pairs.push_back({partner, gene});
    members[module].push_back(gene);
  }
}

}  // namespace

Simulation simulate(Context& context, const SimulateOptions& options) {
  const double depth_sd = options.depth_sd.value_or(options.scale == Scale::counts ? 0.5 : 0);
  check_options(options, depth_sd);
  Runtime& runtime = context.runtime();
  const Stage stage(runtime, "simulate");
  const Reservation memory(runtime, bytes_of<double>((options.genes + options.modules) * options.samples),
                           "the simulation");

  Simulation result{{Matrix<double>(options.genes, options.samples), numbered("gene", options.genes),
                     numbered("sample", options.samples)},
                    std::vector<Index>(options.genes),
                    depth_sd};
  for (Index k = 0; k < options.modules * options.module_size; ++k) result.module[k] = 1 + k / options.module_size;
  Random(options.seed, Stream::simulated_layout, 0).shuffle(result.module.data(), options.genes);

  const Matrix<double> activities = draw_activities(options);
  Matrix<double> log_depths = draw_normal_rows(options.seed, Stream::simulated_depth, 1, options.samples);
  for (double& depth : log_depths.row(0)) depth = depth * depth_sd / formulas::kLn2;
  runtime.workers().for_chunks(options.genes, kMostStreams, [&](Index begin, Index end) {
    draw_genes(options, activities.view(), log_depths.row(0), begin, end - begin, result);
  });
  if (options.subtypes > 0) {
    add_patients(result, options);
    add_interactions(result, options.modules);
  }
  return result;
}

}  // namespace coexkit
