#include "network/ward.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <utility>

#include "core/refuse.hpp"
#include "network/neighbourhoods.hpp"
#include "prepare/measurements.hpp"
#include "stats/tree.hpp"

namespace coexkit {
namespace {

void check_distances(const Workers& workers, const SymmetricMatrix<double>& distances) {
  workers.for_rows(distances.size(), distances.size(), [&](Index i) {
    const auto row = distances.lower_row(i).first(i);
    const auto is_valid = [](double distance) { return distance >= 0 && distance <= kLargestValue; };
    // Counting is done in vectors, which a search is not.
    if (std::ranges::count_if(row, is_valid) < i) {
      const auto bad = std::ranges::find_if_not(row, is_valid);
      refuse("the distance between points {} and {} is {}; it must be from 0 to {}", bad - row.begin(), i, *bad,
             kLargestValue);
    }
  });
}

// The joins of the components' genes, named by their rows. `inspect` sees their distances first.
std::vector<Join> join_rows(Runtime& runtime, const Network& network, const Components& components,
                            const GtomTreeOptions& options, Crowd crowd,
                            const std::function<void(Backend&, const SquaredDistances&)>& inspect) {
  const Workload workload{Task::gtom_tree, std::ssize(row_order(components))};
  if (workload.rows < 2) return {};
  const auto in_stage = [&](std::string_view name, const auto& work) {
    const Stage stage(runtime, name);
    return work(runtime.backend_for(workload));
  };
  Neighbourhoods neighbourhoods = in_stage("gtom", [&](Backend& backend) {
    return find_neighbourhoods(backend, runtime.workers(), network, components, options.steps);
  });
  SquaredDistances distances = in_stage("distances", [&](Backend& backend) {
    SquaredDistances found = backend.squared_distances(std::exchange(neighbourhoods, {}), options.ward_on);
    inspect(backend, found);
    return found;
  });
  return in_stage("ward", [&](Backend& backend) { return backend.ward(std::move(distances), crowd); });
}

// Genes are in breadth-first order, so an even sample of the order is spread over the whole network.
// Places past the rows are the crowd's other genes, which the last row stands for.
std::vector<Index> evenly_spaced(Index places, Index most) {
  std::vector<Index> chosen(std::min(places, most));
  for (Index k = 0; k < std::ssize(chosen); ++k) chosen[k] = (2 * k + 1) * places / (2 * std::ssize(chosen));
  return chosen;
}

void spread_out(SymmetricMatrix<double>& distances, Index first_of_crowd, double spread) {
  for (Index i = first_of_crowd; i < distances.size(); ++i) {
    std::ranges::fill(distances.lower_row(i).subspan(first_of_crowd), std::sqrt(spread));
    distances(i, i) = 0;
  }
}

}  // namespace

Tree ward(Context& context, SymmetricMatrix<double> distances) {
  Runtime& runtime = context.runtime();
  const Stage stage(runtime, "ward");
  const Index size = distances.size();
  if (size < 2) return {size, {}};
  Backend& backend = runtime.backend_for({Task::ward, size});
  check_distances(runtime.workers(), distances);
  return build_tree(size, backend.ward(backend.squared_distances(std::move(distances)), {}));
}

GeneTree gtom_tree(Runtime& runtime, const Network& network, Components components, const GtomTreeOptions& options,
                   DistanceSample* sample) {
  GeneTree result;
  Group isolated;
  std::vector<Index> leaf_of(network.size());
  for (Index gene = 0; gene < network.size(); ++gene) {
    if (components.degrees[gene] == 0) {
      if (options.isolated == Isolated::apart) continue;
      isolated.push_back(gene);
    }
    leaf_of[gene] = std::ssize(result.genes);
    result.genes.push_back(gene);
  }

  // No gene is nearer to an isolated gene than another isolated one is. So they join first, and then one
  // of them can stand for all.
  std::vector<Join> joins;
  Crowd crowd;
  if (!isolated.empty()) {
    crowd = {std::ssize(isolated), options.ward_on == WardOn::rows ? 2.0 : 1.0};
    for (Index k = 1; k < crowd.size; ++k)
      joins.push_back({leaf_of[isolated[0]], leaf_of[isolated[k]], crowd.spread});
    components.members.push_back({isolated[0]});
  }

  std::vector<Index> order = row_order(components);
  const Index last_row = std::ssize(order) - 1;
  order.append_range(isolated | std::views::drop(1));

  std::vector<Index> rows;
  for (const Index place : evenly_spaced(std::ssize(order), sample != nullptr ? sample->most_genes : 0)) {
    rows.push_back(std::min(place, last_row));
    sample->leaves.push_back(leaf_of[order[place]]);
  }
  const Reservation copy(runtime, bytes_of<double>(triangle_size(std::ssize(rows))), "keeping --silhouette-genes");
  const auto keep_sample = [&](Backend& backend, const SquaredDistances& distances) {
    if (!rows.empty()) sample->distances = backend.distances_among(distances, rows);
  };
  for (const Join& join : join_rows(runtime, network, components, options, crowd, keep_sample)) {
    joins.push_back({leaf_of[order[join.first]], leaf_of[order[join.second]], join.squared_height});
  }
  if (!rows.empty() && !isolated.empty()) {
    if (last_row == 0) sample->distances = SymmetricMatrix<double>(std::ssize(rows));
    spread_out(sample->distances, std::ranges::lower_bound(rows, last_row) - rows.begin(), crowd.spread);
  }
  result.tree = build_tree(std::ssize(result.genes), std::move(joins));
  return result;
}

std::vector<Index> cut_gene_tree(const GeneTree& tree, Index genes, Index clusters) {
  std::vector<Index> labels(genes);
  for (const auto [gene, cluster] : std::views::zip(tree.genes, cut_tree(tree.tree, clusters)))
    labels[gene] = cluster;
  return labels;
}

GeneTree gtom_tree(Context& context, const Network& network, const GtomTreeOptions& options) {
  check_steps(options.steps);
  return gtom_tree(context.runtime(), network, find_components(network), options);
}

}  // namespace coexkit
