#include <fmt/format.h>

#include <coexkit/io/write_comparison.hpp>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "io/contents.hpp"

namespace coexkit::io {
namespace {

using Path = std::filesystem::path;

}  // namespace

std::string comma_separated(Names names, std::span<const Index> places) {
  return fmt::to_string(fmt::join(picked(names, places), ","));
}

void write_samples(Context& context, const Path& path, const Comparison& comparison) {
  const Names samples = comparison.expression.samples;
  const std::vector<double>& sizes = comparison.preparation.size_factors;
  const auto format = [&](Index s, Rows& out) {
    out.finish(samples[s], comparison.levels.at(comparison.design.labels.at(s)), sizes.empty() ? 1 : sizes.at(s));
  };
  write_table(context, path, {"sample", "group", "size_factor"}, {std::ssize(samples), format});
}

void write_folds(Context& context, const Path& path, std::span<const Index> folds, Names samples) {
  check_name_count(samples, std::ssize(folds));
  write_table(context, path, {"sample", "fold"},
              {std::ssize(folds), [&](Index s, Rows& out) { out.finish(samples[s], folds[s] + 1); }});
}

void write_tests(Context& context, const Path& path, std::span<const TestResult> tests, Names names) {
  check_name_count(names, std::ssize(tests));
  const auto format = [&](Index k, Rows& out) {
    const auto& [statistic, raw, p_family, q, significant] = tests[k];
    out.finish(names[k], statistic, raw.reached, raw.p, p_family, q, significant, raw.run, raw.low, raw.high);
  };
  write_table(context, path,
              {"name", "statistic", "b", "p", "p_family", "q", "significant", "run", "p_low", "p_high"},
              {std::ssize(tests), format});
}

void write_null(Context& context, const Path& path, const NullDistribution& null) {
  write_table(context, path, {"relabelling", "best"},
              {std::ssize(null.maxima), [&](Index k, Rows& out) { out.finish(k + 1, null.maxima[k]); }});
}

Contents differences_table(std::span<const GroupDifferences> groups, Names genes) {
  const Index count = std::ssize(genes);
  for (const GroupDifferences& group : groups) check_name_count(genes, std::ssize(group.genes));
  const auto format = [=](Index k, Rows& out) {
    const GroupDifferences& group = groups[k / count];
    const GeneDifference& gene = group.genes[k % count];
    out.finish(genes[k % count], group.group, group.against, gene.mean, gene.log2_fold, gene.t, gene.df, gene.p,
               gene.q, gene.call);
  };
  return {{"gene", "group", "against", "mean", "log2_fold", "t", "df", "p", "q", "call"},
          {count * std::ssize(groups), format}};
}

void write_differences(Context& context, const Path& path, std::span<const GroupDifferences> groups, Names genes) {
  write_table(context, path, differences_table(groups, genes));
}

Contents enrichment_table(const Enrichment& enrichment) {
  const Index sets = std::ssize(enrichment.sets);
  const auto format = [&enrichment, sets](Index k, Rows& out) {
    const EnrichedList& list = enrichment.lists[k / sets];
    const SetOverlap& overlap = list.overlaps[k % sets];
    const UsedSet& set = enrichment.sets[overlap.set];
    out.finish(list.name, list.size, set.name, std::ssize(set.genes), std::ssize(overlap.genes), overlap.fold,
               overlap.p, overlap.q, comma_separated(enrichment.universe, overlap.genes));
  };
  return {{"list", "list_size", "set", "size", "overlap", "fold", "p", "q", "genes"},
          {sets * std::ssize(enrichment.lists), format}};
}

void write_enrichment(Context& context, const Path& path, const Enrichment& enrichment) {
  write_table(context, path, enrichment_table(enrichment));
}

void write_ego_modules(Context& context, const Path& path, const EgonetResult& result,
                       const Comparison& comparison) {
  const Names genes = comparison.expression.genes;
  const auto format = [&](Index k, Rows& out) {
    const EgoModule& module = result.modules[k];
    const ModulePathway pathway = module.pathway.value_or(ModulePathway{"NA", kNan});
    out.finish(genes[module.genes.front()], std::ssize(module.genes), module.growth.back().auc,
               module.growth.back().loss, module.p_family, module.significant, comma_separated(genes, module.genes),
               module.ego_z, module.p_fixed, module.q_fixed, pathway.name, pathway.auc,
               module.same_as ? genes[result.modules[*module.same_as].genes.front()] : "NA");
  };
  write_table(context, path,
              {"ego", "size", "auc", "loss", "p_family", "significant", "genes", "z", "p_fixed", "q_fixed",
               "pathway", "pathway_auc", "same_as"},
              {std::ssize(result.modules), format});
}

void write_ego_genes(Context& context, const Path& path, const EgonetResult& result, const Comparison& comparison) {
  const auto format = [&](Index k, Rows& out) {
    const NetworkGene& gene = result.genes[k];
    out.finish(comparison.expression.genes[gene.gene], gene.t, gene.p, gene.degree, gene.z);
  };
  write_table(context, path, {"gene", "t", "p", "degree", "z"}, {std::ssize(result.genes), format});
}

void write_ego_edges(Context& context, const Path& path, const EgonetResult& result, const Comparison& comparison) {
  const Names genes = comparison.expression.genes;
  const auto format = [&](Index k, Rows& out) {
    const WeightedEdge& edge = result.edges[k];
    out.finish(genes[edge.genes.first], genes[edge.genes.second], edge.correlation, edge.weight);
  };
  write_table(context, path, {"source", "target", "correlation", "weight"}, {std::ssize(result.edges), format});
}

void write_ego_growth(Context& context, const Path& path, const EgonetResult& result,
                      const Comparison& comparison) {
  const Names genes = comparison.expression.genes;
  const auto format = [&](Index k, Rows& out) {
    const EgoModule& module = result.modules[k];
    for (Index step = 0; step < std::ssize(module.genes); ++step) {
      out.finish(genes[module.genes.front()], step + 1, genes[module.genes[step]], module.growth[step].auc,
                 module.growth[step].loss);
    }
  };
  write_table(context, path, {"ego", "size", "gene", "auc", "loss"}, {std::ssize(result.modules), format});
}

void write_ego_decisions(Context& context, const Path& path, const EgonetResult& result,
                         const Comparison& comparison) {
  const Expression& expression = comparison.expression;
  const auto format = [&](Index k, Rows& out) {
    const EgoModule& module = result.modules[k];
    for (Index s = 0; s < std::ssize(module.decisions); ++s) {
      out.finish(expression.genes[module.genes.front()], expression.samples.at(s),
                 comparison.levels.at(comparison.design.labels[s]), module.decisions[s]);
    }
  };
  write_table(context, path, {"ego", "sample", "group", "decision"},
              {std::ssize(result.modules), format, 4 * expression.values.cols()});
}

void write_attract(Context& context, const Path& path, const EgoPathways& pathways) {
  const auto format = [&](Index k, Rows& out) {
    const UsedSet& set = pathways.enrichment.sets[k];
    const AttractTest& test = pathways.attract[k];
    out.finish(set.name, std::ssize(set.genes), test.t, test.p_published, test.p, test.q);
  };
  write_table(context, path, {"set", "size", "t", "p_published", "p", "q"}, {std::ssize(pathways.attract), format});
}

}  // namespace coexkit::io
