#include <fmt/core.h>

#include <algorithm>

#include <coexkit/egonet.hpp>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "egonet/attract.hpp"
#include "egonet/nested_auc.hpp"
#include "egonet/options.hpp"
#include "egonet/search.hpp"
#include "egonet/significance.hpp"
#include "permute/engine.hpp"
#include "permute/gene_data.hpp"
#include "permute/plan.hpp"
#include "prepare/measurements.hpp"
#include "prepare/rows.hpp"

namespace coexkit {
namespace {

void mark_repeats(std::span<EgoModule> modules) {
  for (Index k = 0; k < std::ssize(modules); ++k) {
    EgoModule& module = modules[k];
    for (Index earlier = 0; earlier < k && !module.same_as; ++earlier) {
      const std::vector<Index>& other = modules[earlier].genes;
      const Index shared =
          std::ranges::count_if(module.genes, [&](Index gene) { return std::ranges::contains(other, gene); });
      if (!modules[earlier].same_as && 2 * shared >= std::ssize(module.genes) + std::ssize(other) - shared)
        module.same_as = earlier;
    }
  }
}

class EgonetRun {
 public:
  EgonetRun(Context& context, const Comparison& comparison, Background background, const EgonetOptions& options)
      : context_(context),
        runtime_(context.runtime()),
        comparison_(comparison),
        options_(options),
        background_(std::move(background)),
        // The background's values, and up to four copies while a fold's network is made.
        memory_(runtime_, 5 * bytes_of<double>(std::ssize(background_.rows) * samples()), "the network's genes"),
        names_(picked(comparison.expression.genes, background_.rows)),
        values_(submatrix(runtime_.workers(), comparison.expression.values.view(), background_.rows,
                          all_indices(samples()))) {
    result_.matched_genes = background_.matched;
    result_.background_genes = std::ssize(background_.rows);
    result_.interactions = std::ssize(background_.pairs);
  }

  EgonetResult run(std::span<const GeneSet> sets, const Execution& execution) && {
    const GeneNetwork network = link_genes();
    search(network);
    // Before the long part, since sets can turn out to be unusable.
    if (!sets.empty()) find_pathways(sets);
    if (!result_.modules.empty()) test_modules(context_, comparison_, network, options_, execution, result_);
    result_.nested_auc =
        nested_auc(runtime_, values_.view(), background_.pairs, comparison_.design, result_.folds, options_);
    if (auto& pathways = result_.pathways) {
      pathways->attract =
          attract(context_, values_.view(), comparison_.design, pathways->enrichment.sets, options_);
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] Index samples() const { return comparison_.expression.values.cols(); }

  [[nodiscard]] GeneNetwork link_genes() const {
    const Stage stage(runtime_, "network");
    check_values(runtime_.workers(), values_.view(), names_);
    GeneNetwork network(runtime_.workers(), values_.view(), background_.pairs, options_.search.cutoff);
    network.require_edges();
    return network;
  }

  void search(const GeneNetwork& network) {
    const Stage stage(runtime_, "search");
    Backend& backend = runtime_.backend_for(EgoSearch::workload(network, options_.search, options_.folds.count));
    const std::vector<Index> rows = picked(background_.rows, network.rows());
    {
      Relabellings observed =
          backend.relabel(plan_relabellings(comparison_.design, options_.seed, options_.folds), {0, 1});
      const EgoSearch searcher(runtime_.workers(), backend, network, comparison_.design, options_.search);
      const Searched searched = searcher.run(observed);
      result_.genes = searcher.ranking(searched, 0).genes();
      result_.edges = searcher.ranking(searched, 0).edges();
      result_.folds.append_range(backend.download(std::move(observed.folds)).values());
      for (const GrownModule& grown : searched.modules.front()) {
        const double z =
            std::ranges::lower_bound(result_.genes, Index{grown.genes.front()}, {}, &NetworkGene::gene)->z;
        result_.modules.push_back({picked(rows, grown.genes), {}, {}, z, kNan, kNan, kNan});
      }
      if (const Index capped = searched.capped.front(); capped > 0) {
        result_.warnings.push_back(
            fmt::format("SVM fits of the observed labels that stopped at the iteration cap: {}", capped));
      }
    }
    for (NetworkGene& gene : result_.genes) gene.gene = rows[gene.gene];
    for (WeightedEdge& edge : result_.edges) edge.genes = {rows[edge.genes.first], rows[edge.genes.second]};
    mark_repeats(result_.modules);
    retrace_growth();
    if (!result_.modules.empty()) return;
    result_.warnings.push_back(fmt::format(
        "none of the network's {} genes has 2 neighbours and a component of {}, so there is no ego; lower "
        "--cutoff{}",
        result_.genes.size(), options_.search.grow_to, options_.search.gene_p ? ", or raise --gene-p" : ""));
  }

  [[nodiscard]] CrossValidation score(std::vector<std::vector<Index>> sets) const {
    return cross_validate(
        context_, comparison_.design,
        {.values = comparison_.expression.values.view(), .sets = std::move(sets), .folds = options_.folds},
        options_.seed);
  }

  // The search keeps no steps, since no relabelling needs them. Scoring them again gives the same bits.
  void retrace_growth() {
    std::vector<std::vector<Index>> steps;
    for (const EgoModule& module : result_.modules) {
      for (Index size = 1; size <= std::ssize(module.genes); ++size)
        steps.emplace_back(module.genes.begin(), module.genes.begin() + size);
    }
    if (steps.empty()) return;
    const CrossValidation scored = score(std::move(steps));
    for (Index step = 0; EgoModule& module : result_.modules) {
      module.growth.append_range(std::span(scored.sets).subspan(step, module.genes.size()));
      step += std::ssize(module.genes);
      module.decisions.append_range(scored.decisions.row(step - 1));
    }
  }

  void find_pathways(std::span<const GeneSet> sets) {
    const Stage stage(runtime_, "pathways");
    std::vector<GeneSet> lists;
    for (const EgoModule& module : result_.modules) {
      const std::vector<std::string> genes = picked(comparison_.expression.genes, module.genes);
      lists.push_back({genes.front(), genes});
    }
    const Enrichment& enrichment =
        result_.pathways.emplace(EgoPathways{enrich(context_, lists, names_, sets, options_.set_sizes), {}})
            .enrichment;
    result_.warnings.append_range(enrichment.warnings);

    std::vector<std::vector<Index>> best_sets;
    for (const EnrichedList& list : enrichment.lists) {
      best_sets.push_back(picked(background_.rows, enrichment.sets[list.overlaps.front().set].genes));
    }
    if (best_sets.empty()) return;
    const CrossValidation scored = score(std::move(best_sets));
    for (std::size_t k = 0; k < lists.size(); ++k) {
      const SetOverlap& best = enrichment.lists[k].overlaps.front();
      if (best.q <= options_.alpha)
        result_.modules[k].pathway = {enrichment.sets[best.set].name, scored.sets[k].auc};
    }
  }

  Context& context_;
  Runtime& runtime_;
  const Comparison& comparison_;
  const EgonetOptions& options_;
  Background background_;
  Reservation memory_;
  std::vector<std::string> names_;
  Matrix<double> values_;
  EgonetResult result_;
};

}  // namespace

EgonetResult egonet(Context& context, const Comparison& comparison, const Interactions& interactions,
                    std::span<const GeneSet> sets, const EgonetOptions& options, const Execution& execution) {
  check_options(options);
  check_names(comparison.expression.on(Scale::log2));
  check_svm_design(comparison.design, comparison.expression.values.cols());
  check_permutations(plan_relabellings(comparison.design, options.seed, options.folds), permute_options(options));
  return EgonetRun(context, comparison, match_interactions(comparison.expression.genes, interactions), options)
      .run(sets, execution);
}

}  // namespace coexkit
