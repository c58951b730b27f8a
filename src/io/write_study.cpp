#include <fmt/format.h>

#include <ranges>

#include <coexkit/io/write_study.hpp>

#include "core/arithmetic.hpp"
#include "io/contents.hpp"

namespace coexkit::io {
namespace {

using Path = std::filesystem::path;

std::string set_name(const StudyResult& study, const UnitSummary& unit) {
  return fmt::format("{} {}", name_of(study.unit), unit.number);
}

// A unit or a control.
struct SeparatingSet {
  std::string name;
  Index size;
  const Separation& separation;
};

std::vector<SeparatingSet> separating_sets(const StudyResult& study) {
  const GroupStudy& groups = study.groups.value();
  std::vector<SeparatingSet> sets;
  for (const auto& [unit, contrast] : std::views::zip(study.units, groups.units)) {
    if (contrast.separation) sets.emplace_back(set_name(study, unit), std::ssize(unit.genes), *contrast.separation);
  }
  for (const auto& [name, control] : {std::pair("differential", &groups.differential), {"q3", &groups.q3}}) {
    if (control->separation) sets.emplace_back(name, std::ssize(control->genes), *control->separation);
  }
  return sets;
}

// Only unit 0 can be without genes, and then `first` is 1.
void add_overlap_scores(Rows& out, Unit kind, const Matrix<double>& overlap, Index first) {
  for (Index p = first; p < overlap.rows(); ++p) {
    for (Index q = first; q < overlap.cols(); ++q)
      out.finish(kind, p, q, overlap(p, q), overlap(p, p) - overlap(p, q));
  }
}

}  // namespace

void write_units(Context& context, const Path& path, const StudyResult& study, Names genes) {
  check_name_count(genes, std::ssize(study.gene_means));
  const auto format = [&](Index k, Rows& out) {
    const UnitSummary& unit = study.units[k];
    out.add(study.unit, unit.number, std::ssize(unit.genes), unit.inner_score, unit.mean_expression);
    if (study.groups) {
      out.add(study.groups->units[k].differential_genes, study.groups->units[k].q3_genes);
    } else {
      out.add(kNan, kNan);
    }
    out.finish(comma_separated(genes, unit.hubs));
  };
  write_table(context, path,
              {"kind", "unit", "size", "inner_score", "mean_expression", "differential_genes", "q3_genes", "hubs"},
              {std::ssize(study.units), format});
}

void write_overlap_scores(Context& context, const Path& path, const StudyResult& study) {
  const StudyScores& scores = study.scores.value();
  const auto format = [&](Index /*item*/, Rows& out) {
    add_overlap_scores(out, Unit::cluster, scores.clusters.overlap, std::ranges::min(study.found.cluster));
    if (study.unit == Unit::module) add_overlap_scores(out, Unit::module, scores.units, study.units.front().number);
  };
  write_table(context, path, {"kind", "unit", "other", "gtom_score", "gtom_diff"}, {1, format});
}

void write_silhouettes(Context& context, const Path& path, const Silhouettes& silhouettes) {
  const auto format = [&](Index k, Rows& out) {
    out.finish(silhouettes.cuts[k].clusters, silhouettes.cuts[k].width, silhouettes.genes);
  };
  write_table(context, path, {"clusters", "silhouette", "genes"}, {std::ssize(silhouettes.cuts), format});
}

void write_sweep(Context& context, const Path& path, const SweepResult& sweep) {
  const auto format = [&](Index k, Rows& out) {
    const SweepSetting& setting = sweep.settings[k];
    out.finish(setting.cutoff, setting.steps, setting.edges,
               setting.chance_edges ? fmt::to_string(*setting.chance_edges) : "NA", setting.isolated,
               setting.passes, setting.total_score, setting.size_sd, setting.candidate, sweep.chosen == k);
  };
  write_table(context, path,
              {"cutoff", "steps", "edges", "chance_edges", "isolated", "passes", "total_score", "size_sd",
               "candidate", "chosen"},
              {std::ssize(sweep.settings), format});
}

void write_marks(Context& context, const Path& path, const StudyResult& study, Names genes) {
  check_name_count(genes, std::ssize(study.gene_means));
  const ModulesResult& found = study.found;
  const auto format = [&](Index k, Rows& out) {
    for (const Index gene : study.marks[k].genes)
      out.finish(study.marks[k].pattern, genes[gene], found.cluster[gene], found.module[gene], found.degree[gene]);
  };
  write_table(context, path, {"pattern", "gene", "cluster", "module", "degree"}, {std::ssize(study.marks), format});
}

void write_embedding(Context& context, const Path& path, const GeneEmbedding& embedding, Names genes) {
  write_matrix(context, path, embedding.places.view(), genes, std::vector<std::string>{"pc1", "pc2"});
}

void write_enrichment(Context& context, const Path& path, const UnitEnrichment& enrichment) {
  Contents table = enrichment_table(enrichment.excess);
  table.header.append_range(std::array{"p_deficit", "q_deficit"});
  table.body.format = [&, excess = table.body.format](Index k, Rows& out) {
    const Index list = k / enrichment.p_deficit.cols();
    const Index set = enrichment.excess.lists[list].overlaps[k % enrichment.p_deficit.cols()].set;
    excess(k, out);
    out.text().back() = '\t';  // The row goes on.
    out.finish(enrichment.p_deficit(list, set), enrichment.q_deficit(list, set));
  };
  write_table(context, path, table);
}

void write_levels(Context& context, const Path& path, const StudyResult& study) {
  const GroupStudy& groups = study.groups.value();
  const auto format = [&](Index k, Rows& out) {
    const UnitLevel& level = groups.units[k].level;
    out.finish(set_name(study, study.units[k]), std::ssize(study.units[k].genes), level.mean_a, level.mean_b,
               level.auc, level.p, level.q, level.significant);
  };
  write_table(context, path, {"set", "size", "mean_a", "mean_b", "auc", "p", "q", "significant"},
              {std::ssize(study.units), format});
}

void write_sample_levels(Context& context, const Path& path, const StudyResult& study, Names samples) {
  check_name_count(samples, std::ssize(study.found.preparation.size_factors));
  const GroupStudy& groups = study.groups.value();
  std::vector<std::string> header{"sample", "group"};
  if (groups.overlay) header.emplace_back("overlay");
  for (const UnitSummary& unit : study.units) header.push_back(set_name(study, unit));
  const auto format = [&](Index s, Rows& out) {
    out.add(samples[groups.samples[s]], groups.levels[groups.design.labels[s]]);
    if (groups.overlay) out.add(groups.overlay->values[s].empty() ? "NA" : groups.overlay->values[s]);
    for (const UnitContrast& unit : groups.units) out.add(unit.level.levels[s]);
    out.finish();
  };
  write_table(context, path, header, {std::ssize(groups.samples), format, std::ssize(header)});
}

void write_separations(Context& context, const Path& path, const StudyResult& study) {
  const std::vector<SeparatingSet> sets = separating_sets(study);
  const auto format = [&](Index k, Rows& out) {
    const auto& [name, size, found] = sets[k];
    out.finish(name, size, found.best.mean, found.best.cutoff, found.best.diff_a, found.best.diff_b, found.p,
               found.p_family, found.significant, found.random_mean, found.p_random, found.p_random_family,
               found.special);
  };
  write_table(context, path,
              {"set", "size", "separation", "cutoff", "diff_a", "diff_b", "p", "p_family", "significant",
               "random_mean", "p_random", "p_random_family", "special"},
              {std::ssize(sets), format});
}

void write_separation_curves(Context& context, const Path& path, const StudyResult& study) {
  const std::vector<SeparatingSet> sets = separating_sets(study);
  const auto format = [&](Index k, Rows& out) {
    for (const auto& [cutoff, diff_a, diff_b, mean] : sets[k].separation.curve)
      out.finish(sets[k].name, cutoff, diff_a, diff_b, mean);
  };
  write_table(context, path, {"set", "cutoff", "diff_a", "diff_b", "mean"}, {std::ssize(sets), format});
}

void write_sample_edges(Context& context, const Path& path, const StudyResult& study, Names samples) {
  check_name_count(samples, std::ssize(study.found.preparation.size_factors));
  const std::vector<SeparatingSet> sets = separating_sets(study);
  const std::vector<Index>& columns = study.groups.value().samples;
  const Index nodes = std::ssize(columns);
  const auto format = [&](Index k, Rows& out) {
    const SeparatingSet& set = sets[k / nodes];
    const Index source = k % nodes;
    set.separation.network.for_each_neighbour(source, [&](Index target) {
      if (target > source) out.finish(set.name, samples[columns[source]], samples[columns[target]]);
    });
  };
  write_table(context, path, {"set", "source", "target"}, {std::ssize(sets) * nodes, format, nodes});
}

void write_controls(Context& context, const Path& path, const GroupStudy& groups, Names genes) {
  const auto format = [&](Index gene, Rows& out) {
    out.finish(genes[gene], std::ranges::binary_search(groups.differential.genes, gene),
               std::ranges::binary_search(groups.q3.genes, gene));
  };
  write_table(context, path, {"gene", "differential", "q3"}, {std::ssize(genes), format});
}

}  // namespace coexkit::io
