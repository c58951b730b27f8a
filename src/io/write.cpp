#include <coexkit/io/write.hpp>

#include "core/lists.hpp"
#include "io/contents.hpp"

namespace coexkit::io {
namespace {

using Path = std::filesystem::path;

template <class Values>
void write_grid(Context& context, const Path& path, const Values& values, Names rows, Names columns,
                const char* corner = "gene") {
  std::vector<std::string> header{corner};
  header.append_range(columns);
  const auto format = [&](Index i, Rows& out) {
    out.add(rows[i]);
    for (Index j = 0; j < std::ssize(columns); ++j) out.add(values(i, j));
    out.finish();
  };
  write_table(context, path, header, {std::ssize(rows), format, std::ssize(columns)});
}

}  // namespace

void write_matrix(Context& context, const Path& path, MatrixView<double> values, Names genes, Names samples) {
  check_name_count(genes, values.rows());
  check_name_count(samples, values.cols());
  write_grid(context, path, values, genes, samples);
}

void write_matrix(Context& context, const Path& path, const SymmetricMatrix<double>& values, Names genes) {
  check_name_count(genes, values.size());
  write_grid(context, path, values, genes, genes);
}

void write_matrix(Context& context, const Path& path, const GtomResult& values, Names genes) {
  check_name_count(genes, std::ssize(values.rows));
  write_grid(context, path, values, genes, genes);
}

void write_similarity(Context& context, const Path& path, const SymmetricMatrix<double>& values, Names patients) {
  check_name_count(patients, values.size());
  write_grid(context, path, values, patients, patients, "sample");
}

void write_edges(Context& context, const Path& path, const CorrelationNetwork& network, Names genes) {
  check_name_count(genes, network.edges.size());
  const auto format = [&](Index source, Rows& out) {
    network.edges.for_each_neighbour(source, [&](Index target) {
      if (target > source) out.finish(genes[source], genes[target], network.correlation(source, target));
    });
  };
  const Index cells_per_gene = 3 * network.edge_count / std::max<Index>(std::ssize(genes), 1);
  write_table(context, path, {"source", "target", "correlation"}, {std::ssize(genes), format, cells_per_gene});
}

void write_genes(Context& context, const Path& path, const ModulesResult& result, Names genes) {
  check_name_count(genes, std::ssize(result.cluster));
  const auto format = [&](Index i, Rows& out) {
    out.finish(genes[i], result.cluster[i], result.module[i], result.degree[i]);
  };
  write_table(context, path, {"gene", "cluster", "module", "degree"}, {std::ssize(genes), format});
}

void write_modules(Context& context, const Path& path, std::span<const Module> modules) {
  const auto format = [&](Index k, Rows& out) {
    out.finish(k + 1, modules[k].cluster, modules[k].size, modules[k].mean_correlation);
  };
  write_table(context, path, {"module", "cluster", "size", "mean_correlation"}, {std::ssize(modules), format});
}

void write_chance_check(Context& context, const Path& path, const ChanceCheck& check) {
  const auto format = [&](Index k, Rows& out) {
    const ChanceTrial& trial = check.trials[k];
    for (const ChanceCount& count : trial.counts) {
      out.finish(trial.correlation, trial.genes, count.cutoff, count.edges, count.chance_edges, count.passes);
    }
  };
  write_table(context, path, {"correlation", "genes", "cutoff", "edges", "chance_edges", "passes"},
              {std::ssize(check.trials), format});
}

Contents dropped_table(const Preparation& preparation, Names genes) {
  const std::span dropped(preparation.dropped);
  check_name_count(genes, std::ssize(preparation.genes) + std::ssize(dropped));
  const auto format = [=](Index k, Rows& out) { out.finish(genes[dropped[k].gene], dropped[k].reason); };
  return {{"gene", "reason"}, {std::ssize(dropped), format}};
}

void write_dropped(Context& context, const Path& path, const Preparation& preparation, Names genes) {
  write_table(context, path, dropped_table(preparation, genes));
}

void write_samples(Context& context, const Path& path, const Preparation& preparation, Names samples) {
  check_name_count(samples, std::ssize(preparation.size_factors));
  const auto format = [&](Index j, Rows& out) { out.finish(samples[j], preparation.size_factors[j]); };
  write_table(context, path, {"sample", "size_factor"}, {std::ssize(samples), format});
}

void write_variances(Context& context, const Path& path, const RecodeSummary& summary, Names genes) {
  check_name_count(genes, std::ssize(summary.variances));
  const auto format = [&](Index i, Rows& out) {
    out.finish(genes[i], summary.variances[i], summary.significance[i]);
  };
  write_table(context, path, {"gene", "variance", "significance"}, {std::ssize(genes), format});
}

void write_truth(Context& context, const Path& path, const Simulation& simulation) {
  const auto format = [&](Index i, Rows& out) { out.finish(simulation.expression.genes[i], simulation.module[i]); };
  write_table(context, path, {"gene", "module"}, {std::ssize(simulation.module), format});
}

void write_text_table(Context& context, const Path& path, const TextTable& table) {
  const auto format = [&](Index i, Rows& out) {
    for (const std::string& cell : table.rows[i]) out.add(cell);
    out.finish();
  };
  write_table(context, path, table.columns, {std::ssize(table.rows), format});
}

void write_interactions(Context& context, const Path& path, const Interactions& interactions) {
  const auto format = [&](Index i, Rows& out) {
    const auto [source, target] = interactions.pairs[i];
    out.finish(interactions.genes[source], interactions.genes[target]);
  };
  write_table(context, path, {"source", "target"}, {std::ssize(interactions.pairs), format});
}

std::vector<std::string> analysed_names(const Preparation& preparation, Names genes) {
  check_name_count(genes, std::ssize(preparation.genes) + std::ssize(preparation.dropped));
  return picked(genes, preparation.genes);
}

}  // namespace coexkit::io
