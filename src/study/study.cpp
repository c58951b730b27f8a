#include <fnmatch.h>

#include <algorithm>
#include <ranges>

#include <coexkit/study.hpp>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "network/modules.hpp"
#include "prepare/rows.hpp"
#include "stats/corrections.hpp"
#include "stats/hypergeometric.hpp"
#include "study/groups.hpp"
#include "study/scores.hpp"
#include "study/sketches.hpp"
#include "study/units.hpp"

namespace coexkit {
namespace {

constexpr std::size_t kMostHubs = 10;

void check_request(const StudyInput& input, const StudyOptions& options) {
  check_options(options.modules);
  check_at_least("--silhouette-genes", options.silhouette_genes, 2);
  if (input.expression.genes.empty() && !(options.marks.empty() && input.gene_sets.empty()))
    refuse("gene sets and marks name genes, but the matrix has no gene names");
  if (input.gene_sets.empty()) return;
  // A set that is too large here may yet fit, once genes have been dropped.
  const auto [least, most] = options.set_sizes;
  (void)usable_sets(input.gene_sets, input.expression.genes,
                    {least, most < least ? most : std::max(most, input.expression.values.rows())});
}

ModulesOptions with_swept_setting(Context& context, const ExpressionView& expression, const StudyOptions& options,
                                  StudyResult& study) {
  ModulesOptions modules = options.modules;
  if (!options.sweep) return modules;
  const SweepResult& swept = study.sweep.emplace(sweep(context, expression, modules, *options.sweep));
  study.warnings.append_range(swept.warnings);
  modules.steps = options.sweep->steps.value_or(modules.steps);
  if (swept.chosen) {
    modules.cutoff = swept.settings[*swept.chosen].cutoff;
    modules.steps = swept.settings[*swept.chosen].steps;
  }
  return modules;
}

std::vector<UnitSummary> summarise_units(const StudyResult& study) {
  const std::vector<Index>& degrees = study.found.degree;
  std::vector<UnitSummary> units;
  for (auto&& [number, genes] : std::views::enumerate(members_of(study.unit_of()))) {
    if (genes.empty()) continue;
    Group hubs = hubs_first(genes, degrees);
    hubs.resize(std::min(hubs.size(), kMostHubs));
    std::erase_if(hubs, [&](Index gene) { return degrees[gene] == 0; });
    const double mean = mean_of(picked(study.gene_means, genes));
    units.push_back({number, std::move(genes), std::move(hubs), mean, kNan});
  }
  return units;
}

void mark_families(StudyResult& study, std::span<const std::string> patterns, std::span<const std::string> names) {
  std::vector<std::string> unmatched;
  for (const std::string& pattern : patterns) {
    MarkedFamily& family = study.marks.emplace_back(pattern);
    for (const auto& [gene, name] : std::views::enumerate(names)) {
      if (name == pattern || fnmatch(pattern.c_str(), name.c_str(), FNM_NOESCAPE) == 0)
        family.genes.push_back(gene);
    }
    if (family.genes.empty()) unmatched.push_back(pattern);
  }
  warn_of(study.warnings, unmatched, "patterns of --mark that match no analysed gene");
}

UnitEnrichment enrich_units(Context& context, const StudyResult& study, std::span<const std::string> names,
                            std::span<const GeneSet> sets, const SetSizes& sizes) {
  std::vector<GeneSet> lists;
  for (const UnitSummary& unit : study.units)
    lists.push_back({fmt::format("{} {}", study.unit == Unit::module ? "module" : "cluster", unit.number),
                     picked(names, unit.genes)});
  UnitEnrichment result{.excess = enrich(context, lists, names, sets, sizes)};

  const Stage stage(context.runtime(), "enrichment");
  const Index universe = std::ssize(result.excess.universe);
  const Hypergeometric chance(universe);
  result.p_deficit = Matrix<double>(std::ssize(lists), std::ssize(result.excess.sets));
  result.q_deficit = Matrix<double>(std::ssize(lists), std::ssize(result.excess.sets));
  context.runtime().workers().for_chunks(std::ssize(lists), 1, [&](Index k, Index /*end*/) {
    const EnrichedList& list = result.excess.lists[k];
    for (const SetOverlap& overlap : list.overlaps) {
      // A deficit of genes in the set is an excess of genes outside it.
      const Index outside = universe - std::ssize(result.excess.sets[overlap.set].genes);
      result.p_deficit(k, overlap.set) =
          chance.upper_tail(list.size - std::ssize(overlap.genes), list.size, outside);
    }
    std::ranges::copy(benjamini_hochberg(result.p_deficit.row(k)), result.q_deficit.row(k).begin());
  });
  return result;
}

// The scores and the heatmap share one pass over T.
void read_overlap(Runtime& runtime, StudyResult& study, const Components& components) {
  const Stage stage(runtime, "scores");
  const ModulesResult& found = study.found;
  const Index genes = std::ssize(found.cluster);
  if (study.sketches) study.sketches->heatmap = lay_out_heatmap(found);
  const OverlapSums sums(runtime, found.network.edges, components, study.steps,
                         study.sketches ? bins_of(study.sketches->heatmap, genes) : found.cluster);
  if (study.sketches) fill_heatmap(study.sketches->heatmap, sums, genes);
  if (!study.scores) return;
  study.scores->clusters = scores_of(sums, found.cluster);
  study.scores->units =
      mean_overlaps(sums, study.unit_of(), std::min(study.units.back().number, kLastDetailedUnit));
  const std::vector<double> inner = inner_scores(sums, study.unit_of());
  for (UnitSummary& unit : study.units) unit.inner_score = inner[unit.number];
}

Components cluster_with_silhouettes(Runtime& runtime, StudyResult& study, const ModulesOptions& modules,
                                    Index most_genes) {
  if (!study.scores) return cluster_genes(runtime, study.found, modules);
  DistanceSample sample{.most_genes = most_genes};
  Components components = cluster_genes(runtime, study.found, modules, &sample);
  const Stage stage(runtime, "scores");
  study.scores->silhouettes = silhouettes_of(study.found.tree.tree, sample, modules.clusters);
  return components;
}

}  // namespace

StudyResult study_modules(Context& context, const StudyInput& input, const StudyOptions& options) {
  Runtime& runtime = context.runtime();
  check_request(input, options);
  StudyResult study{.unit = chosen_unit(options.unit, options.modules)};
  study.groups = find_groups(input, options, study.warnings);
  const ModulesOptions modules = with_swept_setting(context, input.expression, options, study);
  study.steps = modules.steps;

  const bool needs_values = options.keep_values || study.groups;
  LinkedGenes linked = link_genes(runtime, input.expression, modules,
                                  needs_values || options.sketches ? Values::kept : Values::dropped);
  study.found = std::move(linked.found);
  study.gene_means = std::move(linked.means);
  study.values = std::move(linked.values);
  study.warnings.append_range(study.found.warnings);
  if (options.scores) study.scores.emplace();
  // Before the tree, whose distances are the peak of memory, so that the values need not last until then.
  if (options.sketches) study.sketches.emplace().embedding = embed_genes(runtime, study.values);
  if (!needs_values) study.values = {};

  const Reservation values(runtime, bytes_of<double>(std::ssize(study.values.values())), "keeping the values");
  const Components components = cluster_with_silhouettes(runtime, study, modules, options.silhouette_genes);
  const Reservation network(runtime, bytes_held(study.found.network), "holding the network");
  study.units = summarise_units(study);
  if (study.scores || study.sketches) read_overlap(runtime, study, components);

  if (!input.expression.genes.empty()) {
    const std::vector<std::string> names = picked(input.expression.genes, study.found.preparation.genes);
    mark_families(study, options.marks, names);
    if (!input.gene_sets.empty()) {
      study.enrichment = enrich_units(context, study, names, input.gene_sets, options.set_sizes);
      study.warnings.append_range(study.enrichment->excess.warnings);
    }
  }
  if (study.sketches) study.sketches->network = sketch_network(runtime.workers(), study);
  if (study.groups) contrast_units(context, study, *study.groups, options);
  if (!options.keep_values) study.values = {};
  return study;
}

}  // namespace coexkit
