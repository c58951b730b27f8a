#include <algorithm>

#include <coexkit/compare_groups.hpp>

#include "core/lists.hpp"
#include "core/refuse.hpp"
#include "prepare/cohort.hpp"
#include "prepare/grouping.hpp"
#include "prepare/probes.hpp"
#include "prepare/rows.hpp"
#include "prepare/sample_table.hpp"

namespace coexkit {
namespace {

constexpr Index kFewestCompared = 4;

// Makes an account of the chosen rows one of all the input's rows.
void restate_for_input(Preparation& preparation, const GeneRows& chosen) {
  preparation.genes = picked(chosen.rows, preparation.genes);
  for (DroppedGene& dropped : preparation.dropped) dropped.gene = chosen.rows[dropped.gene];
  preparation.dropped.append_range(chosen.dropped);
  std::ranges::sort(preparation.dropped, {}, &DroppedGene::gene);
}

}  // namespace

Comparison compare_groups(Context& context, const ExpressionView& expression, const TextTable& clinical,
                          const Contrast& contrast, const CompareGroupsOptions& options) {
  Runtime& runtime = context.runtime();
  const Stage stage(runtime, "prepare");
  check_names(expression);
  check_orientation(expression, clinical);
  Grouping grouping = group_samples(expression.samples, clinical, contrast);
  if (std::ssize(grouping.samples) < kFewestCompared) {
    refuse("the groups of {} have only {} samples between them, and at least {} are needed", contrast.group,
           grouping.samples.size(), kFewestCompared);
  }
  const GeneRows chosen = choose_probes(runtime.workers(), expression, options.probes);

  const Reservation memory(runtime, bytes_of<double>(std::ssize(chosen.rows) * std::ssize(grouping.samples)),
                           "preparing the matrix");
  const Expression kept{submatrix(runtime.workers(), expression.values, chosen.rows, grouping.samples),
                        chosen.genes, picked(expression.samples, grouping.samples)};
  const Cohort cohort(runtime, kept.on(expression.scale), options.prepare,
                      options.keep_every_gene ? Procedure::every_gene : Procedure::complete_genes);
  Preparation preparation = cohort.describe(cohort.select(options.prepare.top));
  Expression prepared{cohort.transformed(preparation.genes), picked(kept.genes, preparation.genes), kept.samples};
  restate_for_input(preparation, chosen);
  preparation.warnings.insert_range(preparation.warnings.begin(), grouping.warnings);
  return {std::move(prepared), std::move(grouping.design), std::move(grouping.levels), std::move(preparation)};
}

}  // namespace coexkit
