#include "study/sketches.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <tuple>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "formulas/ordered_sum.hpp"
#include "permute/gene_data.hpp"
#include "stratify/leading.hpp"
#include "stratify/points.hpp"
#include "study/units.hpp"

namespace coexkit {
namespace {

constexpr Index kMostBins = 400;
constexpr Index kMostBranches = 400;
constexpr std::size_t kMostDrawnGenes = 1'000;
constexpr std::size_t kMostDrawnEdges = 5'000;

Index leaves_under(const Tree& tree, Index node) {
  return node < tree.leaves ? 1 : tree.merges[node - tree.leaves].size;
}

// Where each node's leaves begin, from left to right.
std::vector<Index> first_places(const Tree& tree) {
  std::vector<Index> first(tree.leaves + std::ssize(tree.merges));
  for (Index node = std::ssize(first) - 1; node >= tree.leaves; --node) {
    const Merge& merge = tree.merges[node - tree.leaves];
    first[merge.left] = first[node];
    first[merge.right] = first[node] + leaves_under(tree, merge.left);
  }
  return first;
}

std::vector<Branch> top_branches(const Tree& tree, std::span<const Index> first) {
  const auto place = [&](Index node) { return fraction(2 * first[node] + leaves_under(tree, node), 2); };
  const auto height = [&](Index node) { return node < tree.leaves ? 0 : tree.merges[node - tree.leaves].height; };
  std::vector<Branch> branches;
  for (const Merge& merge : std::span(tree.merges).last(std::min(std::ssize(tree.merges), kMostBranches)))
    branches.push_back(
        {merge.height, {place(merge.left), place(merge.right)}, {height(merge.left), height(merge.right)}});
  return branches;
}

// @param clusters  Of the genes in tree order, where each cluster is one run.
std::vector<HeatmapBin> bins_within(const std::vector<Index>& clusters) {
  const Index width = ceil_div(std::ssize(clusters), kMostBins);
  std::vector<HeatmapBin> bins;
  Index begin = 0;
  for (const auto run : clusters | std::views::chunk_by(std::equal_to())) {
    const Index size = std::ssize(run);
    const Index count = ceil_div(size, width);
    for (Index k = 0; k < count; ++k)
      bins.push_back({begin + k * size / count, begin + (k + 1) * size / count, run.front()});
    begin += size;
  }
  return bins;
}

// Those with enough edges, in an order whose every start gives each unit its share.
Group drawable_genes(const StudyResult& study, Index least_degree) {
  std::vector<std::pair<double, Index>> turns;
  for (const UnitSummary& unit : study.units) {
    Group genes = hubs_first(unit.genes, study.found.degree);
    std::erase_if(genes, [&](Index gene) { return study.found.degree[gene] < least_degree; });
    for (const auto [k, gene] : std::views::enumerate(genes))
      turns.emplace_back(fraction(k, std::ssize(genes)), gene);
  }
  std::ranges::sort(turns);
  return {std::from_range, turns | std::views::values};
}

Group marked_genes(const StudyResult& study) {
  Group genes;
  for (const MarkedFamily& family : study.marks) genes.append_range(family.genes);
  sort_and_deduplicate(genes);
  return hubs_first(std::move(genes), study.found.degree);
}

// Every gene's strongest edge, then every gene's second strongest, and so on.
std::vector<SketchEdge> strongest_edges(const Workers& workers, const CorrelationNetwork& network,
                                        const Group& genes, Index& all) {
  std::vector<std::vector<SketchEdge>> of_gene(genes.size());
  workers.for_rows(std::ssize(genes), std::ssize(genes), [&](Index a) {
    for (Index b = 0; b < std::ssize(genes); ++b) {
      if (network.edges.linked(genes[a], genes[b]))
        of_gene[a].push_back({std::min(a, b), std::max(a, b), network.correlation(genes[a], genes[b])});
    }
    std::ranges::stable_sort(of_gene[a], std::greater(),
                             [](const SketchEdge& edge) { return std::abs(edge.correlation); });
  });
  all = std::ranges::fold_left(of_gene | std::views::transform(std::ranges::ssize), Index{0}, std::plus()) / 2;

  Network kept(std::ssize(genes));
  std::vector<SketchEdge> edges;
  for (std::size_t rank = 0; rank < genes.size(); ++rank) {
    for (const std::vector<SketchEdge>& own : of_gene) {
      if (rank >= own.size() || edges.size() == kMostDrawnEdges || kept.linked(own[rank].source, own[rank].target))
        continue;
      kept.link(own[rank].source, own[rank].target);
      edges.push_back(own[rank]);
    }
  }
  std::ranges::sort(edges, {}, [](const SketchEdge& edge) { return std::pair(edge.source, edge.target); });
  return edges;
}

}  // namespace

OverlapHeatmap lay_out_heatmap(const ModulesResult& found) {
  const Tree& tree = found.tree.tree;
  if (tree.leaves == 0) return {};
  const std::vector<Index> first = first_places(tree);
  OverlapHeatmap heatmap{.order = std::vector<Index>(tree.leaves), .branches = top_branches(tree, first)};
  for (Index leaf = 0; leaf < tree.leaves; ++leaf) heatmap.order[first[leaf]] = found.tree.genes[leaf];
  heatmap.bins = bins_within(picked(found.cluster, heatmap.order));
  return heatmap;
}

std::vector<Index> bins_of(const OverlapHeatmap& heatmap, Index genes) {
  std::vector<Index> bins(genes);
  for (const auto& [k, bin] : std::views::enumerate(heatmap.bins)) {
    for (Index place = bin.begin; place < bin.end; ++place) bins[heatmap.order[place]] = k + 1;
  }
  return bins;
}

void fill_heatmap(OverlapHeatmap& heatmap, const OverlapSums& sums, Index genes) {
  const Index side = std::ssize(heatmap.bins);
  const Matrix<double> totals = sums.totals(bins_of(heatmap, genes), side);
  const auto width = [&](Index bin) {
    return static_cast<double>(heatmap.bins[bin].end - heatmap.bins[bin].begin);
  };
  heatmap.values = Matrix<double>(side, side);
  for (Index a = 0; a < side; ++a) {
    for (Index b = 0; b < side; ++b)
      heatmap.values(a, b) = (totals(a + 1, b + 1) + (a == b ? width(a) : 0)) / (width(a) * width(b));
  }
}

GeneEmbedding embed_genes(Runtime& runtime, const Matrix<double>& values) {
  const Stage stage(runtime, "embedding");
  const Index samples = values.cols();
  const Reservation memory(runtime, bytes_of<double>(std::ssize(values.values())), "embedding the genes");
  const Matrix<double> points = centred(unit_rows(runtime.workers(), values.view(), all_indices(values.rows())));
  const Eigenpairs axes = principal_axes(runtime, Matrix<double>(points.view()), 2);
  const double total = formulas::ordered_dot(points.data(), points.data(), std::ssize(points.values()));

  GeneEmbedding embedding{Matrix<double>(points.rows(), 2, 0.0)};
  for (Index k = 0; k < std::ssize(axes.values) && axes.values[k] > 0; ++k) {
    const std::span<const double> axis = axes.vectors.row(k);
    // An axis has no sign of its own, so its largest entry is made positive. Unit rows become z-scores.
    const double largest = std::ranges::max(axis, {}, [](double entry) { return std::abs(entry); });
    const double scale = std::copysign(unit_to_z(samples), largest);
    for (Index gene = 0; gene < points.rows(); ++gene)
      embedding.places(gene, k) = scale * formulas::ordered_dot(&points(gene, 0), axis.data(), samples);
    embedding.variance_shares[k] = axes.values[k] / total;
  }
  return embedding;
}

NetworkSketch sketch_network(const Workers& workers, const StudyResult& study) {
  NetworkSketch sketch;
  if (std::ranges::max(study.found.degree) < sketch.least_degree) sketch.least_degree = 1;
  const Group drawable = drawable_genes(study, sketch.least_degree);
  sketch.genes.append_range(drawable | std::views::take(kMostDrawnGenes));
  sketch.genes.append_range(marked_genes(study) | std::views::take(kMostDrawnGenes));
  sort_and_deduplicate(sketch.genes);
  sketch.genes_left_out =
      std::ranges::count_if(drawable, [&](Index gene) { return !std::ranges::binary_search(sketch.genes, gene); });

  Index all_edges = 0;
  sketch.edges = strongest_edges(workers, study.found.network, sketch.genes, all_edges);
  sketch.edges_left_out = all_edges - std::ssize(sketch.edges);
  return sketch;
}

}  // namespace coexkit
