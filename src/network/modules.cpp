#include "network/modules.hpp"

#include <utility>

#include "core/refuse.hpp"
#include "network/chance_check.hpp"
#include "network/correlation.hpp"
#include "network/neighbourhoods.hpp"
#include "network/recode.hpp"
#include "network/split_clusters.hpp"

namespace coexkit {
namespace {

constexpr double kPublishedCutoff = 0.7;

Denoise denoise_of(const ModulesOptions& options) {
  return options.denoise.value_or(options.published ? Denoise::recode : Denoise::none);
}

ChosenNetwork link_as_published(const Linker& linker, std::vector<Index> genes, const ModulesOptions& options) {
  const Correlation correlation = options.correlation.value_or(Correlation::pearson);
  const double cutoff = options.cutoff.value_or(kPublishedCutoff);
  Links links = linker.link_measured(genes, correlation, {&cutoff, 1});
  return {.genes = std::move(genes),
          .top = options.prepare.top,
          .correlation = correlation,
          .cutoff = cutoff,
          .links = std::move(links),
          .check = {},
          .warnings = {"--published links noise: it corrects nothing for depth and has no chance check, so even "
                       "independent genes form modules"}};
}

Procedure procedure_of(const ModulesOptions& options) {
  if (options.published) return Procedure::published;
  return denoise_of(options) == Denoise::recode ? Procedure::before_recode : Procedure::plain;
}

}  // namespace

void check_options(const ModulesOptions& options) {
  if (options.cutoff) check_cutoff(*options.cutoff);
  check_steps(options.steps);
  check_at_least("--clusters", options.clusters, 1);
}

Isolated isolated_of(const ModulesOptions& options) {
  return options.isolated.value_or(options.published ? Isolated::cluster : Isolated::apart);
}

ReadyToLink::ReadyToLink(Runtime& runtime, const ExpressionView& expression, const ModulesOptions& options,
                         Values values)
    : preparing_(std::in_place, runtime, "prepare"),
      cohort_(runtime, expression, options.prepare, procedure_of(options)),
      genes_(cohort_.select(options.prepare.top)),
      linker_{.runtime = runtime,
              .cohort = cohort_,
              .recode = denoise_of(options) == Denoise::recode,
              .needs_support = procedure_of(options) == Procedure::before_recode,
              .absolute = options.absolute,
              .keeps_values = values == Values::kept} {
  if (linker_.recode) cohort_.measurements().refuse_gaps(genes_);
  linker_.check_memory(std::ssize(genes_), expression.values.cols());
  preparing_.reset();
}

LinkedGenes link_genes(Runtime& runtime, const ExpressionView& expression, const ModulesOptions& options,
                       Values values) {
  const ReadyToLink ready(runtime, expression, options, values);
  const Linker& linker = ready.linker();
  ChosenNetwork chosen =
      (options.published ? link_as_published : link_beyond_chance)(linker, ready.genes(), options);

  ModulesResult result;
  result.preparation = linker.cohort.describe(std::move(chosen.genes));
  result.route = {denoise_of(options), chosen.correlation, chosen.cutoff, chosen.top, isolated_of(options)};
  result.recode = std::move(chosen.links.recode);
  result.chance = std::move(chosen.check);
  result.network = std::move(chosen.links.network);
  result.warnings = result.preparation.warnings;
  if (linker.recode && expression.scale != Scale::counts) result.warnings.emplace_back(kRecodeAssumesCounts);
  result.warnings.append_range(chosen.warnings);
  return {std::move(result), std::move(chosen.links.means), std::move(chosen.links.values)};
}

Index bytes_held(const CorrelationNetwork& network) {
  return bytes_of<BitWord>(std::ssize(network.edges.bits().values())) +
         bytes_of<double>(std::ssize(network.unit_rows.values()));
}

Components cluster_genes(Runtime& runtime, ModulesResult& result, const ModulesOptions& options,
                         DistanceSample* sample) {
  const Network& edges = result.network.edges;
  const Reservation network(runtime, bytes_held(result.network), "holding the network");
  Components components = find_components(edges);
  result.degree = components.degrees;
  if (result.route.cutoff) {
    result.tree =
        gtom_tree(runtime, edges, components, {options.steps, options.ward_on, result.route.isolated}, sample);
  }
  result.cluster = cut_gene_tree(result.tree, edges.size(), options.clusters);

  SplitClusters split = split_clusters(runtime, result.cluster, components, result.network, options.absolute);
  result.module = std::move(split.labels);
  result.modules = std::move(split.modules);
  return components;
}

ModulesResult find_modules(Context& context, const ExpressionView& expression, const ModulesOptions& options) {
  check_options(options);
  ModulesResult result = link_genes(context.runtime(), expression, options, Values::dropped).found;
  cluster_genes(context.runtime(), result, options);
  return result;
}

}  // namespace coexkit
