#include <algorithm>
#include <numeric>
#include <ranges>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "report/draw/graph_picture.hpp"
#include "report/workflows/common.hpp"
#include "report/workflows/egonet.hpp"

namespace coexkit::report {
namespace {

constexpr Index kMostDrawnModules = 30;

Chart roc_chart(const EgoModule& module, const Comparison& comparison) {
  const std::vector<Label>& labels = comparison.design.labels;
  const auto decision = [&](Index sample) { return module.decisions[sample]; };
  std::vector<Index> order = all_indices(std::ssize(labels));
  std::ranges::sort(order, std::greater(), decision);
  const std::array sizes{std::ranges::count(labels, kGroupA), std::ranges::count(labels, kGroupB)};
  std::array<Index, 2> passed{};
  Series curve{.name = "ROC", .line = Stroke{kBlue, 2}, .in_legend = false, .points = {{0, 0}}};
  for (const auto tied :
       order | std::views::chunk_by([&](Index a, Index b) { return decision(a) == decision(b); })) {
    for (const Index sample : tied) ++passed.at(labels[sample]);
    curve.points.push_back({fraction(passed[kGroupB], sizes[kGroupB]), fraction(passed[kGroupA], sizes[kGroupA])});
  }
  const auto rate = [&](std::string_view kind, Label group) {
    return Axis{fmt::format("{} positive rate ({})", kind, shortened(comparison.levels[group], 16)), 0, 1};
  };
  return {.x = rate("False", kGroupB),
          .y = rate("True", kGroupA),
          .width = 230,
          .height = 230,
          .series = {{.name = "chance",
                      .line = Stroke{kGrey, 1, Dash::dashed},
                      .in_legend = false,
                      .points = {{0, 0}, {1, 1}}},
                     std::move(curve)}};
}

Chart growth_chart(const EgoModule& module, std::span<const std::string> genes) {
  Series auc{"AUC", Marker{kBlue}, Stroke{kBlue, 2}};
  Series loss{"Loss", Marker{kOrange, Shape::square}, Stroke{kOrange, 2}};
  for (const auto [k, score] : std::views::enumerate(module.growth)) {
    auc.points.push_back({static_cast<double>(k + 1), score.auc, genes[module.genes[k]]});
    loss.points.push_back({static_cast<double>(k + 1), score.loss, genes[module.genes[k]], true});
  }
  return {.x = {.title = "Genes in the module", .kind = Axis::Kind::whole},
          .y = {"Cross-validated score", 0},
          .width = 290,
          .height = 230,
          .series = {std::move(auc), std::move(loss)}};
}

Heatmap expression_heatmap(const EgoModule& module, const Comparison& comparison) {
  const Expression& expression = comparison.expression;
  std::vector<double> keys;
  for (const float decision : module.decisions) keys.push_back(-decision);
  const std::vector<Index> columns = columns_by_group(comparison.design, keys);
  Matrix<double> scores(std::ssize(module.genes), std::ssize(columns));
  for (const auto [i, gene] : std::views::enumerate(module.genes)) {
    const std::span<const double> row = expression.values.row(gene);
    const double mean = std::reduce(row.begin(), row.end()) / static_cast<double>(row.size());
    double squares = 0;
    for (const double value : row) squares += (value - mean) * (value - mean);
    const double sd = std::sqrt(squares / static_cast<double>(row.size() - 1));
    for (const auto [j, sample] : std::views::enumerate(columns)) scores(i, j) = (row[sample] - mean) / sd;
  }
  return {std::move(scores),
          about_zero("Expression (z)", 2.5),
          {"", picked(expression.genes, module.genes)},
          {"Samples, by group and then by the module's score", picked(expression.samples, columns)},
          760,
          std::min(600.0, 16.0 * static_cast<double>(module.genes.size())),
          {band_of_groups("Group", comparison.levels, comparison.design, columns)}};
}

GraphPicture picture_of(const ShownEgonet& shown, const EgoModule& module) {
  Extent sizes;
  for (const Index k : shown.distinct) {
    for (const Index gene : shown.result.modules[k].genes) sizes.include(std::abs(shown.gene_at(gene).t));
  }
  const ColourScale scale = about_zero("Welch's t", sizes.high);
  GraphPicture picture{shown.graph_of(module.genes), 300, 250, shown.method.seed};
  picture.scale = scale;
  for (const auto [k, gene] : std::views::enumerate(module.genes)) {
    picture.nodes.push_back({{.colour = scale(shown.gene_at(gene).t), .radius = 8, .ringed = k == 0},
                             k == 0 ? NodeLook::Label::bold : NodeLook::Label::plain});
  }
  return picture;
}

void add_module(Page& page, const ShownEgonet& shown, const EgoModule& module, Page::Fold fold) {
  const Comparison& comparison = shown.comparison;
  const std::string& ego = shown.ego_of(module);
  const auto caption = [&](std::string_view subject, Markup text) {
    return Caption{fmt::format("module {} {}", shortened(ego, 40), subject),
                   fmt::format("{} module: {}", shortened(ego, 24), subject), std::move(text)};
  };
  page.begin_fold(
      markup("<b>{}</b>: {}, AUC {:.2f}, corrected p = {}", ego, counted(std::ssize(module.genes), "gene"),
             module.growth.back().auc, p_value(shown.p_of(module))),
      fold);
  GraphPicture picture = picture_of(shown, module);
  const Markup files = page.network("module " + ego, picture.graph);
  page.figure(caption("network", markup("The ego is ringed. Red genes are higher in {}, and blue ones in {}. {} ·",
                                        comparison.levels[kGroupA], comparison.levels[kGroupB], files)),
              std::move(picture));
  page.figure(
      caption("ROC curve", markup("Of held-out samples; the area under it is {:.2f}. The dashed line is chance.",
                                  module.growth.back().auc)),
      roc_chart(module, comparison));
  page.figure(
      caption("growth", markup("The scores as each gene entered. A higher AUC and a lower loss are better.")),
      growth_chart(module, comparison.expression.genes));
  const Index samples = std::ssize(module.decisions);
  page.figure(caption("expression", markup("Genes are in order of entry.{}",
                                           note_thinning(std::min(samples, kMostCells), samples, "sample"))),
              expression_heatmap(module, comparison));
  page.end_fold();
}

}  // namespace

void add_module_figures(Page& page, const ShownEgonet& shown) {
  if (shown.distinct.empty()) return;
  page.section("Significant modules");
  page.paragraph("Those that mostly repeat a better one are left out{}. Click a module to open it.",
                 std::ssize(shown.distinct) > kMostDrawnModules
                     ? fmt::format(", and only the best {} are drawn", kMostDrawnModules)
                     : "");
  Page::Fold fold = Page::Fold::open;
  for (const Index k : shown.distinct | std::views::take(kMostDrawnModules))
    add_module(page, shown, shown.result.modules[k], std::exchange(fold, Page::Fold::closed));
}

}  // namespace coexkit::report
