#include "cli/study_results.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

#include <coexkit/io/write_study.hpp>

#include "cli/comparison_input.hpp"

namespace coexkit::cli {
namespace {

using io::Json;

bool differs_in_level(const UnitContrast& unit) { return unit.level.significant; }
bool separates(const UnitContrast& unit) { return unit.separation && unit.separation->significant; }
bool is_special(const UnitContrast& unit) { return unit.separation && unit.separation->special; }

std::vector<Index> units_where(const StudyResult& study, const GroupStudy& groups,
                               bool (*test)(const UnitContrast&)) {
  std::vector<Index> numbers;
  for (const auto& [unit, contrast] : std::views::zip(study.units, groups.units)) {
    if (test(contrast)) numbers.push_back(unit.number);
  }
  return numbers;
}

struct BestSeparation {
  Index unit = 0;
  const Separation* separation = nullptr;  // Null if no unit has one.
};

BestSeparation best_separation(const StudyResult& study, const GroupStudy& groups) {
  BestSeparation best;
  for (const auto& [unit, contrast] : std::views::zip(study.units, groups.units)) {
    if (contrast.separation &&
        (best.separation == nullptr || contrast.separation->best.mean > best.separation->best.mean))
      best = {unit.number, &*contrast.separation};
  }
  return best;
}

Index sample_edges(const GroupStudy& groups) {
  Index edges = 0;
  for (const UnitContrast& unit : groups.units) {
    if (unit.separation) edges += unit.separation->network.edge_count();
  }
  return edges;
}

// Warns if the table is not to be written.
bool wants_edges(Job& job, std::string_view table, Index edges, bool all_edges) {
  // About 200 MB.
  constexpr Index kMostEdgesUnasked = 5'000'000;
  if (all_edges || edges <= kMostEdgesUnasked) return true;
  job.warn({fmt::format("{} is left out, since there are {} edges; --edges writes it", table, edges)});
  return false;
}

void write_module_tables(Job& job, const ExpressionView& input, const ModulesResult& result, io::Names genes,
                         bool all_edges) {
  Context& context = job.context();
  io::write_genes(context, job.file("genes.tsv"), result, genes);
  io::write_modules(context, job.file("modules.tsv"), result.modules);
  io::write_samples(context, job.file("samples.tsv"), result.preparation, input.samples);
  if (result.chance) io::write_chance_check(context, job.file("chance.tsv"), *result.chance);
  if (wants_edges(job, "edges.tsv", result.network.edge_count, all_edges))
    io::write_edges(context, job.file("edges.tsv"), result.network, genes);
}

void write_group_tables(Job& job, const ExpressionView& input, const StudyResult& study, const GroupStudy& groups,
                        bool all_edges) {
  Context& context = job.context();
  io::write_levels(context, job.file("levels.tsv"), study);
  io::write_sample_levels(context, job.file("sample_levels.tsv"), study, input.samples);
  io::write_separations(context, job.file("separation.tsv"), study);
  io::write_separation_curves(context, job.file("separation_curves.tsv"), study);
  if (wants_edges(job, "sample_edges.tsv", sample_edges(groups), all_edges))
    io::write_sample_edges(context, job.file("sample_edges.tsv"), study, input.samples);
}

Json account_of(const StudyScores& scores) {
  Json widths = Json::object();
  for (const auto& [clusters, width] : scores.silhouettes.cuts) widths[std::to_string(clusters)] = width;
  return {{"total_score", scores.clusters.total},
          {"size_sd", scores.clusters.size_sd},
          {"silhouettes", widths},
          {"silhouette_genes", scores.silhouettes.genes}};
}

Json account_of(const SweepResult& sweep) {
  Json account{{"settings", sweep.settings.size()},
               {"passing", std::ranges::count_if(sweep.settings, &SweepSetting::passes)},
               {"most_size_sd", sweep.most_size_sd},
               {"cutoff", nullptr},
               {"steps", nullptr},
               {"on_edge", sweep.on_edge}};
  if (sweep.chosen)
    account.update(
        {{"cutoff", sweep.settings[*sweep.chosen].cutoff}, {"steps", sweep.settings[*sweep.chosen].steps}});
  return account;
}

Json account_of(const BestSeparation& best) {
  if (best.separation == nullptr) return nullptr;
  const Separation& found = *best.separation;
  return {{"unit", best.unit},           {"separation", found.best.mean},
          {"cutoff", found.best.cutoff}, {"p", found.p},
          {"p_family", found.p_family},  {"random_mean", found.random_mean},
          {"p_random", found.p_random},  {"p_random_family", found.p_random_family}};
}

Json account_of(const StudyResult& study, const GroupStudy& groups) {
  return {{"groups", account_of_groups(groups.levels, groups.design)},
          {"relabellings", groups.relabellings},
          {"exact", groups.exact},
          {"differ_in_level", units_where(study, groups, differs_in_level)},
          {"separate", units_where(study, groups, separates)},
          {"special", units_where(study, groups, is_special)},
          {"best", account_of(best_separation(study, groups))},
          {"differential_genes", groups.differential.genes.size()},
          {"q3_genes", groups.q3.genes.size()}};
}

// Such as "modules 1, 4".
std::string describe_units(const StudyResult& study, const GroupStudy& groups, bool (*test)(const UnitContrast&)) {
  constexpr std::size_t kShown = 10;
  const std::vector<Index> numbers = units_where(study, groups, test);
  if (numbers.empty()) return fmt::format("no {}", io::name_of(study.unit));
  return fmt::format("{}{} {}{}", io::name_of(study.unit), numbers.size() == 1 ? "" : "s",
                     fmt::join(numbers | std::views::take(kShown), ", "),
                     numbers.size() > kShown ? fmt::format(" and {} more", numbers.size() - kShown) : "");
}

std::string describe_contrast(const StudyResult& study, const GroupStudy& groups) {
  std::string text =
      fmt::format("\n{} {}\n  Differ in level: {}", groups.column, describe_groups(groups.levels, groups.design),
                  describe_units(study, groups, differs_in_level));
  const auto [unit, best] = best_separation(study, groups);
  if (best == nullptr) return text;
  text += fmt::format("\n  Separate the groups: {}\n  Best: {} {}, by {:.2f} at {} (p_family {:.2g})",
                      describe_units(study, groups, separates), io::name_of(study.unit), unit, best->best.mean,
                      best->best.cutoff, best->p_family);
  if (best->random.empty()) return text;
  return text + fmt::format("; random sets give {:.2f} (p_random {:.2g})\n  Better than random gene sets: {}",
                            best->random_mean, best->p_random, describe_units(study, groups, is_special));
}

}  // namespace

std::vector<std::string> with_study_tables(std::vector<std::string> others) {
  others.append_range(std::array{"units.tsv", "gtom_scores.tsv", "silhouettes.tsv", "sweep.tsv", "marks.tsv",
                                 "embedding.tsv", "values.tsv", "enrichment.tsv", "levels.tsv", "sample_levels.tsv",
                                 "separation.tsv", "separation_curves.tsv", "sample_edges.tsv", "controls.tsv",
                                 "genes.tsv", "modules.tsv", "edges.tsv", "samples.tsv", "chance.tsv"});
  return others;
}

void write_study_tables(Job& job, const ExpressionView& input, const StudyResult& study, bool all_edges) {
  Context& context = job.context();
  const std::vector<std::string> genes = io::analysed_names(study.found.preparation, input.genes);
  job.warn(study.warnings);
  write_module_tables(job, input, study.found, genes, all_edges);
  io::write_units(context, job.file("units.tsv"), study, genes);
  if (study.scores) {
    io::write_overlap_scores(context, job.file("gtom_scores.tsv"), study);
    io::write_silhouettes(context, job.file("silhouettes.tsv"), study.scores->silhouettes);
  }
  if (study.sweep) io::write_sweep(context, job.file("sweep.tsv"), *study.sweep);
  if (!study.marks.empty()) io::write_marks(context, job.file("marks.tsv"), study, genes);
  if (study.sketches) io::write_embedding(context, job.file("embedding.tsv"), study.sketches->embedding, genes);
  if (study.values.rows() > 0)
    io::write_matrix(context, job.file("values.tsv"), study.values.view(), genes, input.samples);
  if (study.enrichment) io::write_enrichment(context, job.file("enrichment.tsv"), *study.enrichment);
  if (study.groups) {
    write_group_tables(job, input, study, *study.groups, all_edges);
    io::write_controls(context, job.file("controls.tsv"), *study.groups, genes);
  }
}

void add_study_results(Json& account, const StudyResult& study) {
  account["scores"] = study.scores ? account_of(*study.scores) : Json();
  account["sweep"] = study.sweep ? account_of(*study.sweep) : Json();
  account["contrast"] = study.groups ? account_of(study, *study.groups) : Json();
  account["gene_sets"] = study.enrichment ? Json(study.enrichment->excess.sets.size()) : Json();
  account["variance_shares"] = study.sketches ? Json(study.sketches->embedding.variance_shares) : Json();
}

std::string describe_study(const StudyResult& study) {
  std::string text;
  if (study.sweep && study.sweep->chosen) {
    const SweepSetting& chosen = study.sweep->settings[*study.sweep->chosen];
    text += fmt::format("\nOf {} settings, the sweep chose cutoff {} and {} step{}", study.sweep->settings.size(),
                        chosen.cutoff, chosen.steps, chosen.steps == 1 ? "" : "s");
  }
  if (study.scores && study.found.route.cutoff)
    text += fmt::format("\nTotal score {:.3g}; cluster sizes have SD {:.1f}", study.scores->clusters.total,
                        study.scores->clusters.size_sd);
  return study.groups ? text + describe_contrast(study, *study.groups) : text;
}

}  // namespace coexkit::cli
