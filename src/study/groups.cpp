#include "study/groups.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "permute/gene_data.hpp"
#include "prepare/grouping.hpp"
#include "prepare/measurements.hpp"
#include "prepare/rows.hpp"
#include "prepare/sample_table.hpp"
#include "stats/corrections.hpp"
#include "stats/quantile.hpp"
#include "stats/rank_sum.hpp"
#include "study/separation.hpp"

namespace coexkit {
namespace {

constexpr double kDifferentialQ = 0.01;

SeparationOptions separation_options(const StudyOptions& options) {
  SeparationOptions separation = options.separation;
  separation.seed = options.modules.seed;
  return separation;
}

// In every sample of the cohort.
std::vector<double> level_of(const Workers& workers, const StudyResult& study, const UnitSummary& unit,
                             bool absolute) {
  const Index samples = study.values.cols();
  const Matrix<double> rows = unit_rows(workers, study.values.view(), unit.genes);
  const bool aligns = absolute && unit.number > 0 && !unit.hubs.empty();
  const double to_mean_z = unit_to_z(samples) / static_cast<double>(rows.rows());
  std::vector<double> level(samples);
  for (const auto [k, gene] : std::views::enumerate(unit.genes)) {
    const bool is_opposed = aligns && study.found.network.correlation(gene, unit.hubs.front()) < 0;
    const double weight = is_opposed ? -to_mean_z : to_mean_z;
    for (Index s = 0; s < samples; ++s) level[s] += weight * rows(k, s);
  }
  return level;
}

double mean_in(std::span<const double> values, std::span<const Label> labels, Label group) {
  double sum = 0;
  for (const auto [value, label] : std::views::zip(values, labels)) sum += label == group ? value : 0;
  return sum / static_cast<double>(std::ranges::count(labels, group));
}

void add_levels(const Workers& workers, const StudyResult& study, GroupStudy& groups, const RankSumTest& test,
                bool absolute) {
  std::vector<double> p_values;
  for (const auto [unit, contrast] : std::views::zip(study.units, groups.units)) {
    UnitLevel& level = contrast.level;
    level.levels = picked(level_of(workers, study, unit, absolute), groups.samples);
    level.mean_a = mean_in(level.levels, groups.design.labels, kGroupA);
    level.mean_b = mean_in(level.levels, groups.design.labels, kGroupB);
    level.auc = test.auc(level.levels);
    level.p = test.p(level.levels);
    p_values.push_back(level.p);
  }
  for (const auto [contrast, q] : std::views::zip(groups.units, benjamini_hochberg(p_values))) {
    contrast.level.q = q;
    contrast.level.significant = q <= groups.alpha;
  }
}

Group differential_genes(const Workers& workers, const Matrix<double>& values, const RankSumTest& test) {
  std::vector<double> p_values(values.rows());
  workers.for_rows(values.rows(), values.cols(), [&](Index gene) { p_values[gene] = test.p(values.row(gene)); });
  const std::vector<double> q_values = benjamini_hochberg(p_values);
  Group genes = all_indices(values.rows());
  std::erase_if(genes, [&](Index gene) { return q_values[gene] >= kDifferentialQ; });
  return genes;
}

Group q3_genes(const Workers& workers, const Matrix<double>& values) {
  std::vector<double> medians(values.rows());
  workers.for_rows(values.rows(), values.cols(), [&](Index gene) {
    std::vector<double> row(std::from_range, values.row(gene));
    medians[gene] = median(row);
  });
  Group genes = all_indices(values.rows());
  std::ranges::stable_sort(genes, std::greater(), [&](Index gene) { return medians[gene]; });
  genes.resize(ceil_div(3 * values.rows(), 4));
  std::ranges::sort(genes);
  return genes;
}

Index count_shared(const Group& genes, const ControlSet& control) {
  return std::ranges::count_if(genes, [&](Index gene) { return std::ranges::binary_search(control.genes, gene); });
}

bool can_separate(const Group& genes) { return std::ssize(genes) >= kFewestSeparatingGenes; }

void add_separations(const Separator& separator, StudyResult& study, GroupStudy& groups) {
  std::vector<Group> sets;
  std::vector<UnitContrast*> tested;
  for (const auto [unit, contrast] : std::views::zip(study.units, groups.units)) {
    if (unit.number > kLastDetailedUnit || !can_separate(unit.genes)) continue;
    sets.push_back(unit.genes);
    tested.push_back(&contrast);
  }
  if (sets.empty()) return;
  SeparationResult result = separator.test(sets);
  separator.compare_with_random(sets, result.sets);
  for (const auto [contrast, separation] : std::views::zip(tested, result.sets))
    contrast->separation = std::move(separation);
  groups.relabellings = result.relabellings;
  groups.exact = result.exact;
  study.warnings.append_range(result.warnings);
}

void add_controls(const Separator& separator, GroupStudy& groups) {
  if (can_separate(groups.differential.genes))
    groups.differential.separation = separator.describe(groups.differential.genes);
  if (!can_separate(groups.q3.genes)) return;
  Separation separation = std::move(separator.test({&groups.q3.genes, 1}).sets.front());
  separation.p_family = kNan;
  separation.significant = false;
  groups.q3.separation = std::move(separation);
}

}  // namespace

std::optional<GroupStudy> find_groups(const StudyInput& input, const StudyOptions& options,
                                      std::vector<std::string>& warnings) {
  if (!options.contrast) {
    if (options.overlay) refuse("--overlay colours the sample networks, so it needs --clinical and --group");
    return std::nullopt;
  }
  if (input.clinical == nullptr) refuse("--group names a column of the clinical table, so it needs --clinical");
  const Contrast& contrast = *options.contrast;
  check_names(input.expression);
  Grouping grouping = group_samples(input.expression.samples, *input.clinical, contrast);
  if (grouping.levels.size() != 2) {
    refuse("column '{}' has {} groups ({}); name two with --contrast A,B", contrast.group, grouping.levels.size(),
           some_of(grouping.levels));
  }
  check_separation(grouping.design, std::ssize(grouping.samples), separation_options(options));
  warnings.append_range(grouping.warnings);

  GroupStudy groups{.column = contrast.group,
                    .levels = std::move(grouping.levels),
                    .samples = std::move(grouping.samples),
                    .design = std::move(grouping.design),
                    .alpha = options.separation.alpha};
  if (options.overlay) {
    const SampleTable table(*input.clinical, input.expression.samples);
    groups.overlay = {*options.overlay, picked(table.column(*options.overlay), groups.samples)};
  }
  return groups;
}

void contrast_units(Context& context, StudyResult& study, GroupStudy& groups, const StudyOptions& options) {
  Runtime& runtime = context.runtime();
  const Workers& workers = runtime.workers();
  const Stage stage(runtime, "sample networks");
  const Reservation memory(runtime, bytes_of<double>(std::ssize(study.values.values())), "comparing the groups");
  const RankSumTest test(groups.design);
  groups.units.resize(study.units.size());
  add_levels(workers, study, groups, test, options.modules.absolute);

  Matrix<double> values = submatrix(workers, study.values.view(), all_indices(study.values.rows()), groups.samples);
  groups.differential.genes = differential_genes(workers, values, test);
  groups.q3.genes = q3_genes(workers, study.values);
  for (const auto [unit, contrast] : std::views::zip(study.units, groups.units)) {
    contrast.differential_genes = count_shared(unit.genes, groups.differential);
    contrast.q3_genes = count_shared(unit.genes, groups.q3);
  }

  const SeparationOptions separation = separation_options(options);
  const Separator separator(context, std::exchange(values, {}).view(), groups.design, separation);
  add_separations(separator, study, groups);
  add_controls(separator, groups);
}

}  // namespace coexkit
