#include "report/workflows/egonet.hpp"

#include <algorithm>
#include <ranges>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "report/workflows/common.hpp"
#include "report/workflows/pathways.hpp"

namespace coexkit::report {
namespace {

class EgonetReport {
 public:
  EgonetReport(Page& page, const ShownEgonet& shown)
      : page_(page),
        shown_(shown),
        comparison_(shown.comparison),
        result_(shown.result),
        method_(shown.method),
        genes_(comparison_.expression.genes) {}

  void write() {
    describe_search();
    add_findings();
    if (!result_.modules.empty()) add_test();
    add_module_figures(page_, shown_);
    add_genes();
    if (result_.pathways) add_pathways(*result_.pathways);
  }

 private:
  void describe_search() {
    const SearchOptions& search = method_.search;
    describe_comparison(page_, comparison_);
    page_.method(
        "Modules were sought by a variant of EgoNet ({}). Of {} between measured genes, those with a Pearson |r| "
        "above {}{} were kept as edges ({}).",
        page_.cite(works::kEgoNet), counted(result_.interactions, "interaction"), search.cutoff,
        search.gene_p ? fmt::format(" and a one-sided p under {} at both ends", *search.gene_p) : "",
        with_commas(std::ssize(result_.edges)));
    page_.method(
        "Genes were ranked by {}, and a module was grown from each of the top {} by adding the neighbour that "
        "most improved the {} of a support vector machine ({}) with a radial kernel, in {}-fold "
        "cross-validation.",
        search.importance == Importance::propagation ? "the evidence of Welch's t-test, propagated over the network"
                                                     : "their degree, weighted by the evidence of Welch's t-test",
        result_.modules.size(), search.score == SvmMeasure::loss ? "squared hinge loss" : "AUC",
        page_.cite(works::kSvm), result_.folds.empty() ? 0 : std::ranges::max(result_.folds) + 1);
    if (result_.null.maxima.empty()) return;
    describe_relabellings(page_, comparison_.design, result_.null, method_.stop_after);
    if (shown_.is_valid_test()) {
      page_.method(
          "The whole search was repeated for each permutation, and each module was ranked against the best "
          "module of each ({}).",
          page_.cite(works::kMaxT));
    } else {
      page_.method(
          "Only the selected modules were refitted, with p corrected by the false discovery rate ({}); this "
          "ignores their selection.",
          page_.cite(works::kFalseDiscovery));
    }
    page_.method(
        "A module was called significant with a corrected p of at most {}, an AUC of at least {} and at least "
        "{} genes.",
        method_.alpha, method_.min_auc, method_.min_size);
    if (!std::isnan(result_.nested_auc))
      page_.method("Performance on new samples was estimated by repeating the search within each training set.");
  }

  void add_findings() {
    const std::string groups = describe_groups(comparison_.levels, comparison_.design);
    if (result_.modules.empty())
      return page_.caution("<b>No module was found</b> between {}: no gene has enough neighbours to grow one.",
                           groups);
    if (!shown_.is_valid_test()) {
      page_.caution(
          "<b>The p-values here are not valid.</b> <code>--test fixed</code> ignores that the modules were "
          "picked for fitting these labels, and calls modules significant in pure noise.");
    }
    const auto first = std::ranges::find_if(result_.modules, &EgoModule::significant);
    const EgoModule& best = first == result_.modules.end() ? result_.modules.front() : *first;
    if (best.significant) {
      page_.finding(
          "<b>{} of {} tell apart {}</b> better than chance. Without those that mostly repeat a better one, "
          "there {} {}.",
          std::ranges::count_if(result_.modules, &EgoModule::significant),
          counted(std::ssize(result_.modules), "module"), groups, shown_.distinct.size() == 1 ? "is" : "are",
          shown_.distinct.size());
    } else {
      page_.caution(
          "<b>No module is significant</b> between {}. That takes a corrected p of at most {}, an AUC of at "
          "least {} and at least {} genes; {} were tried.",
          groups, method_.alpha, method_.min_auc, method_.min_size, result_.modules.size());
    }
    page_.finding(
        "<b>The best module grows from {}</b> and has {}: {}. Its AUC is {:.2f}, where 0.5 is chance and 1 is "
        "perfect (corrected p = {}).{}",
        shown_.ego_of(best), counted(std::ssize(best.genes), "gene"), listed(picked(genes_, best.genes), 20),
        best.growth.back().auc, p_value(shown_.p_of(best)),
        best.pathway ? fmt::format(" Its genes are over-represented in {}.", best.pathway->name) : "");
    if (std::isnan(result_.nested_auc)) {
      page_.caution(
          "<b>That AUC is optimistic,</b> since the module was picked for it. With under 10 samples in a "
          "group, there is no honest estimate for new samples.");
    } else {
      page_.finding(
          "<b>On new samples, expect an AUC of about {:.2f}.</b> The best module's own AUC is optimistic, since "
          "the module was picked for it.",
          result_.nested_auc);
    }
    page_.caution(
        "<b>The p-values hold for this one cutoff</b> (|r| over {}). Trying several and keeping the best voids "
        "them. Nor do they show that every gene of a module matters.",
        method_.search.cutoff);
  }

  void add_test() {
    page_.section("Test");
    const bool by_loss = shown_.is_valid_test() && method_.search.score == SvmMeasure::loss;
    std::vector<Point> observed;
    Table table(
        {{"Ego", "The gene that the module grew from"},
         "Size",
         "AUC",
         "Loss",
         {"Corrected p", shown_.is_valid_test() ? "For the whole search" : "q of the fixed test, which is invalid"},
         "Significant",
         {"Repeats", "A better module with mostly the same genes"},
         {"Genes", "In order of entry"},
         "Top gene set"});
    for (const EgoModule& module : result_.modules) {
      const SvmOutcome& score = module.growth.back();
      observed.push_back({by_loss ? score.loss : score.auc, 0, shown_.ego_of(module), module.significant});
      table.finish(shown_.ego_of(module), std::ssize(module.genes), score.auc, score.loss, shown_.p_of(module),
                   module.significant, module.same_as ? shown_.ego_of(result_.modules[*module.same_as]) : "",
                   listed(picked(genes_, module.genes), module.genes.size()),
                   module.pathway ? module.pathway->name : "");
    }
    if (!result_.null.maxima.empty()) {
      page_.figure(
          {"null", "The modules against chance",
           markup("Grey bars are the best module that {} after each of {} of the labels. Triangles are the "
                  "real modules: one that lies {} of the bars beats chance.",
                  shown_.is_valid_test() ? "the whole search finds" : "is refitted",
                  counted(std::ssize(result_.null.maxima), "shuffle"), by_loss ? "left" : "right")},
          null_chart(result_.null, by_loss ? "Loss (lower is better)" : "AUC (higher is better)", observed));
    }
    page_.table("Modules", markup("Best first."), table);
  }

  void add_genes() {
    constexpr Index kLabelled = 6;
    page_.section("Genes");
    std::vector<NetworkGene> ranked = result_.genes;
    std::ranges::stable_sort(ranked, std::greater(), &NetworkGene::z);
    std::vector<bool> is_ego(genes_.size());
    for (const EgoModule& module : result_.modules) is_ego[module.genes.front()] = true;
    Chart chart{.x = {.title = "Rank", .kind = Axis::Kind::logarithmic},
                .y = {"Importance (z)"},
                .width = 400,
                .series = {{"Other genes", Marker{kGrey, Shape::circle, 2}},
                           {"Egos", Marker{kVermilion, Shape::circle, 3}}}};
    Table table({"Gene",
                 {"Importance (z)", "Among the network's genes"},
                 "Ego",
                 {"t", fmt::format("Positive if higher in {}", comparison_.levels[kGroupA])},
                 "One-sided p",
                 "Edges"});
    std::vector<Index> rows;
    for (const auto [k, gene] : std::views::enumerate(ranked)) {
      const bool ego = is_ego[gene.gene];
      chart.series[ego ? 1 : 0].points.push_back(
          {static_cast<double>(k + 1), gene.z, genes_[gene.gene], k < kLabelled});
      table.finish(genes_[gene.gene], gene.z, ego, gene.t, gene.p, gene.degree);
      rows.push_back(gene.gene);
    }
    page_.figure({"ranked genes", "Genes by importance",
                  markup("Modules grow from the top genes that have enough neighbours: the egos.")},
                 std::move(chart));
    Markup note = markup("The network has {} and {}.", counted(std::ssize(rows), "gene"),
                         counted(std::ssize(result_.edges), "edge"));
    if (std::ssize(result_.edges) <= page_.options().most_exported_edges)
      note.add(" {}", page_.network("interactions", shown_.graph_of(rows)));
    page_.table("Genes of the network", note, table);
  }

  void add_pathways(const EgoPathways& pathways) {
    const Enrichment& enrichment = pathways.enrichment;
    page_.section("Gene sets");
    page_.paragraph(
        "Gene sets describe a module, and prove nothing: interacting genes share pathways whatever the labels.");
    describe_enrichment(page_, "the measured genes that interact with another");
    page_.method("Whole gene sets were ranked as in attract ({}), with p-values from permuted labels.",
                 page_.cite(works::kAttract));
    std::vector<ShownList> lists;
    for (const auto [k, module] : std::views::enumerate(result_.modules))
      lists.push_back({k, shown_.ego_of(module) + " module", kBlue});
    RowChart chart =
        pathway_chart(enrichment, picked(lists, shown_.distinct), RowChart::Style::dots, method_.alpha);
    if (!chart.rows.empty()) {
      page_.figure(
          {"gene sets", "Top gene sets of the significant modules",
           markup("Larger dots share more genes with the module. The dashed line is q = {}.", method_.alpha)},
          std::move(chart));
    } else if (!shown_.distinct.empty()) {
      page_.paragraph("No gene set is over-represented in a significant module.");
    }
    page_.table("Gene sets in the modules", {}, pathway_table(enrichment, lists, method_.alpha));

    std::vector<Index> order = all_indices(std::ssize(pathways.attract));
    std::erase_if(order, [&](Index k) { return std::isnan(pathways.attract[k].p); });
    std::ranges::stable_sort(order, {}, [&](Index k) { return pathways.attract[k].p; });
    Table table({"Gene set", "Size", "t", {"p", "From shuffled labels"}, {"q", "Corrected for the sets tried"}});
    for (const Index k : order) {
      const AttractTest& test = pathways.attract[k];
      table.finish(enrichment.sets[k].name, std::ssize(enrichment.sets[k].genes), test.t, test.p, test.q);
    }
    page_.table("Whole gene sets",
                markup("Do a set's genes differ between the groups more than other sets' genes do?"), table);
  }

  Page& page_;
  const ShownEgonet& shown_;
  const Comparison& comparison_;
  const EgonetResult& result_;
  const EgonetOptions& method_;
  const std::vector<std::string>& genes_;
};

}  // namespace

ShownEgonet::ShownEgonet(const Comparison& compared, const EgonetResult& found, const EgonetOptions& options)
    : comparison(compared), result(found), method(options), in_network_(compared.expression.genes.size()) {
  for (const auto [k, module] : std::views::enumerate(result.modules)) {
    if (module.significant && !module.same_as) distinct.push_back(k);
  }
  for (const NetworkGene& gene : result.genes) in_network_[gene.gene] = &gene;
}

Graph ShownEgonet::graph_of(std::span<const Index> rows) const {
  std::vector<double> t;
  std::vector<double> z;
  std::vector<Index> node(comparison.expression.genes.size(), -1);
  for (const auto [k, row] : std::views::enumerate(rows)) {
    t.push_back(gene_at(row).t);
    z.push_back(gene_at(row).z);
    node[row] = k;
  }
  Graph graph{picked(comparison.expression.genes, rows), {{"t", std::move(t)}, {"z", std::move(z)}}};
  for (const WeightedEdge& edge : result.edges) {
    const Edge own{node[edge.genes.first], node[edge.genes.second], static_cast<float>(edge.correlation)};
    if (own.source >= 0 && own.target >= 0) graph.edges.push_back(own);
  }
  return graph;
}

}  // namespace coexkit::report

coexkit::io::Report coexkit::io::egonet_report(Context& context, const Comparison& comparison,
                                               const EgonetResult& result, const EgonetOptions& method,
                                               const ReportOptions& options) {
  report::Page page(context,
                    fmt::format("Ego modules: {} against {}", comparison.levels.at(0), comparison.levels.at(1)),
                    options, result.warnings);
  const report::ShownEgonet shown(comparison, result, method);
  report::EgonetReport(page, shown).write();
  return std::move(page).finish();
}
