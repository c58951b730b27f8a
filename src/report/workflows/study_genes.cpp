#include <algorithm>
#include <map>
#include <ranges>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "report/draw/graph_picture.hpp"
#include "report/workflows/common.hpp"
#include "report/workflows/study.hpp"

namespace coexkit::report {
namespace {

constexpr Index kMostScoredUnits = 13;

// Units that share a look count as the first of them.
Index look_of(Index number) { return std::min(number, ShownStudy::kLastMarkedUnit + 1); }

// Marked genes are bold, and the first hubs of each larger unit plain.
std::vector<NodeLook::Label> labels_of(const ShownStudy& study, Index hubs) {
  std::vector<NodeLook::Label> labels(study.genes.size());
  for (const UnitSummary& unit : study.result.units) {
    if (unit.number == 0 || unit.number > ShownStudy::kLastMarkedUnit) continue;
    for (const Index gene : unit.hubs | std::views::take(hubs)) labels[gene] = NodeLook::Label::plain;
  }
  for (const MarkedFamily& family : study.result.marks) {
    for (const Index gene : family.genes) labels[gene] = NodeLook::Label::bold;
  }
  return labels;
}

Graph graph_of(const ShownStudy& study, std::span<const Index> genes) {
  const ModulesResult& found = study.result.found;
  return {picked(study.genes, genes),
          {{"module", picked(found.module, genes)},
           {"cluster", picked(found.cluster, genes)},
           {"degree", picked(found.degree, genes)}}};
}

Graph whole_network(const ShownStudy& study, const Workers& workers) {
  const ModulesResult& found = study.result.found;
  std::vector<Index> linked = all_indices(std::ssize(study.genes));
  std::erase_if(linked, [&](Index gene) { return found.degree[gene] == 0; });
  Graph graph = graph_of(study, linked);
  graph.link_as_in(found.network.edges, linked);
  workers.for_rows(std::ssize(graph.edges), std::ssize(study.samples), [&](Index k) {
    Edge& edge = graph.edges[k];
    edge.correlation = static_cast<float>(found.network.correlation(linked[edge.source], linked[edge.target]));
  });
  return graph;
}

void add_network(Page& page, const ShownStudy& study, const NetworkSketch& sketch) {
  const Index count = std::ssize(sketch.genes);
  const double side = std::clamp(40 * std::sqrt(static_cast<double>(count)), 260.0, 640.0);
  GraphPicture picture{graph_of(study, sketch.genes), 1.5 * side, side, study.method.modules.seed};
  for (const auto& [source, target, correlation] : sketch.edges)
    picture.graph.edges.push_back({source, target, static_cast<float>(correlation)});
  const std::vector<NodeLook::Label> labels = labels_of(study, 2);
  std::map<Index, Key> keys;
  for (const Index gene : sketch.genes) {
    const Index look = look_of(study.result.unit_of()[gene]);
    NodeLook& node = picture.nodes.emplace_back(ShownStudy::marker(look, count > 400 ? 3.5 : 4.5), labels[gene]);
    node.marker.ringed = node.label == NodeLook::Label::bold;
    keys.try_emplace(look, study.legend_name(look), ShownStudy::marker(look));
  }
  picture.legends = {{"", keys | std::views::values | std::ranges::to<std::vector>()}};

  Markup caption =
      markup("Each mark is a gene, and each line a strong correlation. Each {}'s best-connected genes are named{}.",
             study.noun(), study.result.marks.empty() ? "" : ", and marked genes are ringed");
  if (sketch.least_degree > 1) caption.add(" Genes with under {} edges are hidden.", sketch.least_degree);
  if (sketch.genes_left_out > 0) caption.add(" So are {} less connected ones.", with_commas(sketch.genes_left_out));
  if (sketch.edges_left_out > 0) caption.add(" Only each gene's strongest edges are drawn.");
  if (const Index edges = study.result.found.network.edge_count; edges <= page.options().most_exported_edges) {
    caption.add(" The whole network: {} ·", page.network("genes", whole_network(study, page.workers())));
  } else {
    caption.add(" The whole network has {}, too many to export; the part that is drawn: {} ·",
                counted(edges, "edge"), page.network("genes as drawn", picture.graph));
  }
  page.figure({"gene network", "The gene network", std::move(caption)}, std::move(picture));
}

Partition numbered(std::string name, std::vector<Index> labels) {
  std::vector<std::string> levels;
  for (Index number = 1; number <= std::ranges::max(labels); ++number) levels.push_back(std::to_string(number));
  return {std::move(name), std::move(levels), std::move(labels)};
}

void add_overlap(Page& page, const ShownStudy& study, const OverlapHeatmap& overlap) {
  std::vector<std::string> names;
  std::vector<Index> middles;
  for (const HeatmapBin& bin : overlap.bins) {
    const std::string& first = study.genes[overlap.order[bin.begin]];
    names.push_back(bin.end - bin.begin == 1 ? first
                                             : fmt::format("{} and {} more", first, bin.end - bin.begin - 1));
    middles.push_back(overlap.order[(bin.begin + bin.end) / 2]);
  }
  const HeatmapSide side{"Genes, in the order of the tree", names};
  Heatmap heatmap{Matrix(overlap.values.view()), ColourScale{"Overlap"}, side, side, 420, 420};
  const ModulesResult& found = study.result.found;
  const bool of_modules = study.result.unit == Unit::module;
  heatmap.bands.push_back(
      {numbered("Cluster", picked(found.cluster, middles)), of_modules ? Palette::given : Palette::found, "none"});
  if (of_modules)
    heatmap.bands.push_back({numbered("Module", picked(found.module, middles)), Palette::found, "none"});
  heatmap.tree = overlap.branches;
  for (Branch& branch : heatmap.tree) {
    for (double& place : branch.child_places) {
      const auto bin =
          std::ranges::upper_bound(overlap.bins, static_cast<Index>(place), {}, &HeatmapBin::begin) - 1;
      place = static_cast<double>(bin - overlap.bins.begin()) +
              (place - static_cast<double>(bin->begin)) / static_cast<double>(bin->end - bin->begin);
    }
  }
  page.figure(
      {"overlap", "Topological overlap, and the gene tree",
       markup(
           "Two genes overlap if they have the same neighbours in the network, so dark blocks are tight groups.{}",
           overlap.bins.size() < overlap.order.size()
               ? fmt::format(" The {} are averaged in {} bins.", counted(std::ssize(overlap.order), "gene"),
                             overlap.bins.size())
               : "")},
      std::move(heatmap));
}

void add_embedding(Page& page, const ShownStudy& study, const GeneEmbedding& embedding) {
  const auto axis = [&](std::size_t k) {
    return Axis{
        fmt::format("Principal component {} ({:.1f}% of variance)", k + 1, 100 * embedding.variance_shares.at(k))};
  };
  const std::vector<NodeLook::Label> labels = labels_of(study, 1);
  std::map<Index, Series> by_look;
  for (const auto [gene, name] : std::views::enumerate(study.genes)) {
    const Index look = look_of(study.result.unit_of()[gene]);
    if (!by_look.contains(look))
      by_look[look] = {study.legend_name(look), ShownStudy::marker(look, look == 0 ? 1.6 : 2.2)};
    by_look[look].points.push_back(
        {embedding.places(gene, 0), embedding.places(gene, 1), name, labels[gene] != NodeLook::Label::none});
  }
  page.figure(
      {"embedding", "Genes by their pattern of expression",
       markup("Genes that rise and fall together lie close. Two components hold only part of the variation, so {}s "
              "that overlap here can still differ.",
              study.noun())},
      Chart{.x = axis(0),
            .y = axis(1),
            .width = 380,
            .height = 380,
            .series = by_look | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>()});
}

void add_scores(Page& page, const ShownStudy& study, const Matrix<double>& scores) {
  std::vector<Index> numbers;
  HeatmapSide side{heading_of(study.result.unit)};
  for (const UnitSummary& unit : study.result.units | std::views::take(kMostScoredUnits)) {
    numbers.push_back(unit.number);
    side.names.push_back(unit.number == 0 ? "none" : std::to_string(unit.number));
  }
  if (numbers.size() < 2) return;
  Matrix<double> shown(std::ssize(numbers), std::ssize(numbers));
  for (const auto [i, row] : std::views::enumerate(numbers)) {
    for (const auto [j, column] : std::views::enumerate(numbers)) shown(i, j) = scores(row, column);
  }
  page.figure(
      {"scores", fmt::format("Overlap within and between {}s", study.noun()),
       markup(
           "The mean overlap of their genes (GTOMscore). A distinct {} has a high value on the diagonal, and low "
           "ones beside it.{}",
           study.noun(), numbers.size() < study.result.units.size() ? " Only the largest are shown." : "")},
      with_values({std::move(shown), {"Mean overlap"}, side, side}));
}

}  // namespace

void add_gene_figures(Page& page, const ShownStudy& study) {
  const StudyResult& result = study.result;
  if (result.sketches) {
    const auto& [overlap, embedding, network] = *result.sketches;
    if (!network.genes.empty()) add_network(page, study, network);
    if (!overlap.bins.empty()) add_overlap(page, study, overlap);
    if (embedding.places.rows() > 0) add_embedding(page, study, embedding);
  }
  if (result.scores) add_scores(page, study, result.scores->units);
}

}  // namespace coexkit::report
