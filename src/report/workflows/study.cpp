#include "report/workflows/study.hpp"

#include <algorithm>
#include <ranges>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "io/names.hpp"
#include "report/workflows/common.hpp"
#include "report/workflows/pathways.hpp"

namespace coexkit::report {
namespace {

std::vector<std::string> names_or_numbers(std::span<const std::string> names, Index count, std::string_view noun) {
  std::vector<std::string> all(names.begin(), names.end());
  while (std::ssize(all) < count) all.push_back(fmt::format("{} {}", noun, all.size() + 1));
  return all;
}

std::vector<std::string> hubs_of(const ShownStudy& study, const UnitSummary& unit, std::size_t most) {
  return picked(study.genes, std::span(unit.hubs).first(std::min(most, unit.hubs.size())));
}

void add_network_findings(Page& page, const ShownStudy& study) {
  const ModulesResult& found = study.result.found;
  const std::string data = fmt::format("{} in {}", counted(std::ssize(study.genes), "gene"),
                                       counted(std::ssize(study.samples), "sample"));
  if (!found.route.cutoff) {
    return page.caution(
        "<b>No module was found</b> among {}. At no cutoff do correlated pairs of genes far outnumber "
        "those of shuffled data. There may be too few samples, or no co-expression.",
        data);
  }
  const std::vector<Index> places = study.real_units();
  if (places.empty() || found.network.edge_count == 0) {
    page.caution("<b>No {} was found</b> among {}: too few genes are correlated with each other.", study.noun(),
                 data);
  } else {
    const UnitSummary& largest = study.result.units[places.front()];
    page.finding("<b>There {} {} of co-expressed genes</b> among {}, with {} in all. The largest is {}, with {}.",
                 places.size() == 1 ? "is" : "are", counted(std::ssize(places), study.noun()), data,
                 counted(std::ssize(study.genes) - std::ranges::count(study.result.unit_of(), 0), "gene"),
                 study.name_with_hubs(largest), with_commas(std::ssize(largest.genes)));
  }
  const std::string links =
      fmt::format("{} of genes {} a {} correlation of at least {}{}", counted(found.network.edge_count, "pair"),
                  found.network.edge_count == 1 ? "has" : "have", name_of(found.route.correlation),
                  *found.route.cutoff, study.method.modules.absolute ? " either way" : "");
  if (!found.chance) {
    page.caution(
        "<b>The network was not checked against chance.</b> {}, but the published procedure also links genes "
        "that are only noise.",
        links);
  } else if (const ChanceCount& count = found.chance->chosen; count.passes) {
    page.finding("<b>The network is not chance.</b> {}, against {} in shuffled data.", links,
                 with_commas(count.chance_edges));
  } else {
    page.caution("<b>The network fails the check against chance.</b> {}, against {} in shuffled data.", links,
                 with_commas(count.chance_edges));
  }
}

void add_unit_table(Page& page, const ShownStudy& study) {
  const StudyResult& result = study.result;
  const bool of_modules = result.unit == Unit::module;
  std::vector<Column> columns{heading_of(result.unit), "Genes"};
  if (of_modules) columns.insert(columns.end(), {"Cluster", {"Mean r", "Over all pairs of its genes"}});
  columns.insert(columns.end(), {{"Inner score", "The mean overlap of its genes' neighbourhoods, from 0 to 1"},
                                 "Mean expression",
                                 {"Hubs", "Its best-connected genes"}});
  if (result.enrichment) columns.emplace_back("Top gene set", "If its q is at most 0.05");
  Table table(std::move(columns));
  for (const Index place : study.real_units()) {
    const UnitSummary& unit = result.units[place];
    table.add(unit.number, std::ssize(unit.genes));
    if (of_modules) {
      const Module& module = result.found.modules[unit.number - 1];
      table.add(module.cluster, module.mean_correlation);
    }
    table.add(unit.inner_score, unit.mean_expression, listed(hubs_of(study, unit, 6)));
    if (result.enrichment) table.add(top_pathway(result.enrichment->excess, place, kUsualAlpha));
    table.finish();
  }
  page.table(of_modules ? "Each module" : "Each cluster",
             of_modules
                 ? markup("The gene tree is cut into clusters. A module is a connected piece of one, with at least "
                          "5 genes and a mean correlation of at least 0.2.")
                 : markup("The gene tree is cut into these."),
             table);
}

void describe_design(Page& page, const Contrast& contrast) {
  std::vector<std::string> kept;
  for (const auto& [column, value] : contrast.subset) kept.push_back(fmt::format("{} = {}", column, value));
  if (!kept.empty()) page.method("Only samples with {} were compared.", listed(kept, kept.size()));
  if (contrast.strata) page.method("Every test was stratified by {}.", *contrast.strata);
  if (contrast.pairs) page.method("Samples were paired by {} in every test.", *contrast.pairs);
}

void add_groups(Page& page, const ShownStudy& study, const GroupStudy& groups) {
  if (study.real_units().empty()) return;
  page.method("The groups {} of {} were then compared; they played no part in finding the {}s.",
              describe_groups(groups.levels, groups.design), groups.column, study.noun());
  if (const auto& contrast = study.method.contrast) describe_design(page, *contrast);
  add_level_section(page, study, groups);
  add_separation_section(page, study, groups);
}

void add_pathways(Page& page, const ShownStudy& study, const UnitEnrichment& tested) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<ShownList> lists;
  std::vector<std::string> matches;
  for (const Index place : study.real_units()) {
    const Index number = study.result.units[place].number;
    lists.push_back({place, study.name(number), ShownStudy::marker(number).colour});
    if (const std::string top = top_pathway(tested.excess, place, kUsualAlpha); !top.empty())
      matches.push_back(fmt::format("{} {} in {}", study.noun(), number, top));
  }
  if (lists.empty()) return;
  page.section("Gene sets");
  describe_enrichment(page, "the analysed genes");
  if (matches.empty()) {
    page.caution("<b>No {} is rich in one of the gene sets,</b> out of {} tried.", study.noun(),
                 with_commas(std::ssize(tested.excess.sets)));
    page.paragraph("No gene set is over-represented, at a q of at most {}.", kUsualAlpha);
  } else {
    page.finding("<b>{} of {} {} rich in known gene sets:</b> {}.", matches.size(),
                 counted(std::ssize(lists), study.noun()), matches.size() == 1 ? "is" : "are",
                 listed(matches, kMostNamed));
    page.figure({"gene sets", "Top gene sets",
                 markup("Longer bars are stronger over-representation. The dashed line is q = {}.", kUsualAlpha)},
                pathway_chart(tested.excess, lists, RowChart::Style::bars, kUsualAlpha));
  }
  page.table("Gene sets", markup("The background is the analysed genes."),
             pathway_table(tested.excess, lists, kUsualAlpha, &tested.q_deficit));
}

void add_gene_tables(Page& page, const ShownStudy& study) {
  const ModulesResult& found = study.result.found;
  page.section("Genes");
  const std::vector<Column> columns{
      "Gene", {"Module", "0 is none"}, {"Cluster", "0 is none"}, "Edges", "Mean expression"};
  const auto add = [&](Table& table, Index gene) {
    table.finish(study.genes[gene], found.module[gene], found.cluster[gene], found.degree[gene],
                 study.result.gene_means[gene]);
  };
  std::vector<Column> marked_columns{"Family"};
  marked_columns.append_range(columns);
  Table marked(std::move(marked_columns));
  for (const auto& [pattern, genes] : study.result.marks) {
    for (const Index gene : genes) {
      marked.add(pattern);
      add(marked, gene);
    }
  }
  page.table("Marked genes", {}, marked);
  std::vector<Index> order = all_indices(std::ssize(study.genes));
  std::ranges::stable_sort(order, std::greater(), [&](Index gene) { return found.degree[gene]; });
  Table all(columns);
  for (const Index gene : order) add(all, gene);
  page.table("All analysed genes", markup("The best-connected come first."), all);
}

}  // namespace

std::string unit_name(Unit unit, Index number) {
  return number == 0 ? fmt::format("No {}", io::name_of(unit)) : fmt::format("{} {}", heading_of(unit), number);
}

void describe_modules(Page& page, const ModulesResult& found, const ModulesOptions& method, int steps) {
  const ModulesRoute& route = found.route;
  page.method("The analysis {} a published workflow ({}).", method.published ? "follows" : "is adapted from",
              page.cite(works::kModuleStudy));
  if (found.recode) {
    page.method("Sampling noise was reduced by RECODE ({}), keeping {} dimensions.", page.cite(works::kRecode),
                found.recode->essential_dimension);
  }
  if (!route.cutoff) return page.method("No correlation cutoff gave 20 times as many edges as shuffled data did.");
  page.method("Genes were linked if their {}{} correlation was at least {}, which gave {}{}.",
              method.absolute ? "absolute " : "", name_of(route.correlation), *route.cutoff,
              counted(found.network.edge_count, "edge"),
              found.chance ? fmt::format(", against {} after shuffling each gene among samples of like depth",
                                         with_commas(found.chance->chosen.chance_edges))
                           : "");
  page.method(
      "They were clustered by Ward's method ({}) on {} {}-step generalised topological overlap ({}), and the tree "
      "was cut into {}.",
      page.cite(works::kWard), method.ward_on == WardOn::rows ? "their rows of the" : "one minus the", steps,
      page.cite(works::kGtom), counted(std::ranges::max(found.cluster), "cluster"));
  page.method(
      "Connected pieces of a cluster with at least five genes and a mean correlation of at least 0.2 were called "
      "modules.");
}

std::string_view ShownStudy::noun() const { return io::name_of(result.unit); }

std::string ShownStudy::name_with_hubs(const UnitSummary& unit) const {
  return fmt::format("{} {}{}", noun(), unit.number,
                     unit.hubs.empty() ? "" : fmt::format(" (around {})", listed(hubs_of(*this, unit, 3))));
}

std::string ShownStudy::note_on_genes(Index place) const {
  const std::string top = result.enrichment ? top_pathway(result.enrichment->excess, place, kUsualAlpha) : "";
  return top.empty() ? "" : fmt::format(" Its genes are rich in {}.", top);
}

Marker ShownStudy::marker(Index number, double radius) {
  Marker marker = number > kLastMarkedUnit ? Marker{kDarkGrey} : marker_of(number);
  marker.radius = radius;
  return marker;
}

std::string ShownStudy::legend_name(Index number) const {
  return number > kLastMarkedUnit ? fmt::format("Smaller {}s", noun()) : name(number);
}

std::vector<Index> ShownStudy::real_units() const {
  std::vector<Index> places = all_indices(std::ssize(result.units));
  std::erase_if(places, [&](Index place) { return result.units[place].number == 0; });
  return places;
}

}  // namespace coexkit::report

coexkit::io::Report coexkit::io::modules_report(Context& context, const ExpressionView& expression,
                                                const StudyResult& result, const StudyOptions& method,
                                                const ReportOptions& options) {
  using namespace report;
  const ShownStudy study{
      result, method,
      picked(names_or_numbers(expression.genes, expression.values.rows(), "gene"), result.found.preparation.genes),
      names_or_numbers(expression.samples, expression.values.cols(), "sample")};
  Page page(context, "Co-expression modules", options, result.warnings);
  if (method.modules.published) {
    page.method("The expression of {} was analysed without a logarithm.", counted(std::ssize(study.genes), "gene"));
  } else {
    describe_preparation(page, "Expression values", result.found.preparation, expression.scale);
  }
  describe_modules(page, result.found, method.modules, result.steps);
  add_network_findings(page, study);

  page.section(result.unit == Unit::module ? "Modules" : "Clusters");
  add_unit_table(page, study);
  add_gene_figures(page, study);
  if (result.groups) add_groups(page, study, *result.groups);
  if (result.enrichment) add_pathways(page, study, *result.enrichment);
  add_setting_figures(page, study);
  add_gene_tables(page, study);
  return std::move(page).finish();
}
