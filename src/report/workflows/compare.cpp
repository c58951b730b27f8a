#include <algorithm>
#include <ranges>

#include "io/names.hpp"
#include "report/draw/row_chart.hpp"
#include "report/workflows/common.hpp"
#include "report/workflows/study.hpp"

namespace coexkit::report {
namespace {

constexpr Index kMostCrossedUnits = 15;

using CohortNames = std::array<std::string, 2>;

void add_cross_table(Page& page, const CohortNames& names, const CohortComparison& result) {
  std::array<HeatmapSide, 2> sides;
  for (const auto& [side, name, cohort] : std::views::zip(sides, names, result.cohorts)) {
    side = {shortened(name, 30), {"none"}};
    for (const UnitFate& unit : cohort.units | std::views::take(kMostCrossedUnits))
      side.names.push_back(std::to_string(unit.number));
  }
  Matrix<double> shares(std::ssize(sides[0].names), std::ssize(sides[1].names), 0);
  Table table({names[0],
               names[1],
               "Shared genes",
               {"Share", "Of the first's genes"},
               "Jaccard",
               {"Fold", "Over what chance would give"},
               "p",
               "q"});
  for (const auto& [first, second, genes, share, jaccard, fold, p, q] : result.overlaps) {
    if (first < shares.rows() && second < shares.cols()) shares(first, second) = std::round(100 * share);
    table.finish(unit_name(result.unit, first), unit_name(result.unit, second), genes, share, jaccard, fold, p, q);
  }
  page.figure({"overlap", fmt::format("Where each {}'s genes go", io::name_of(result.unit)),
               markup("Each row is a {0} of {1}, and shows how its genes divide among the {0}s of {2}. At most {3} "
                      "of each are shown.",
                      io::name_of(result.unit), names[0], names[1], kMostCrossedUnits)},
              with_values({std::move(shares), {.title = "% of the row", .high = 100}, sides[0], sides[1]}));
  page.table("Overlaps", markup("Of the genes that both cohorts analysed."), table);
}

void add_test_chart(Page& page, Caption caption, std::string axis, Unit kind, std::span<const UnitFate> units,
                    RandomSetTest UnitFate::* test) {
  RowChart chart{
      .x = Axis{std::move(axis)}, .guide = 0, .width = 300, .note_title = "q", .interval_stroke = Stroke{kGrey, 2}};
  for (const UnitFate& unit : units | std::views::take(kMostChartedUnits)) {
    const RandomSetTest& own = unit.*test;
    chart.rows.push_back(
        {"", unit_name(kind, unit.number), own.value, Marker{kBlue, Shape::circle, 4.5, !own.significant},
         Extent{std::min(own.value, own.random_mean), std::max(own.value, own.random_mean)}, p_value(own.q)});
  }
  caption.text.add(" Each line starts at the mean of random gene sets. Hollow marks are not significant.");
  page.figure(std::move(caption), std::move(chart));
}

void add_fates(Page& page, const CohortNames& names, const CohortComparison& result, std::size_t side) {
  const std::vector<UnitFate>& units = result.cohorts.at(side).units;
  const std::string& own = names.at(side);
  const std::string& other = names.at(1 - side);
  const std::string_view noun = io::name_of(result.unit);
  if (units.empty()) return page.caution("<b>No {} was found in {}.</b>", noun, own);
  const Index dense = std::ranges::count_if(units, [](const UnitFate& unit) { return unit.density.significant; });
  const Index preserved =
      std::ranges::count_if(units, [](const UnitFate& unit) { return unit.preservation.significant; });
  const Index tested =
      std::ranges::count_if(units, [](const UnitFate& unit) { return !std::isnan(unit.density.p); });
  if (tested == 0) {
    page.caution("<b>No {} of {} can be tested:</b> {} has too few of their genes.", noun, own, other);
  } else if (dense == 0) {
    page.caution("<b>No {} of {} reappears in {}:</b> none is more correlated there than random gene sets are.",
                 noun, own, other);
  } else {
    const Index untested = std::ssize(units) - tested;
    page.finding(
        "<b>{} of {} of {} reappear{} in {}:</b> their genes are more correlated there than random ones. {}{}",
        dense, counted(tested, noun), own, dense == 1 ? "s" : "", other,
        preserved == 0 ? "" : fmt::format("In {}, the same pairs are the strong ones. ", counted(preserved, noun)),
        untested == 0 ? "" : fmt::format("Too few genes are shared to test {} more.", untested));
  }

  page.section(side == 0 ? "First cohort" : "Second cohort");
  page.paragraph("What becomes of the {}s of <b>{}</b> in {}.", noun, own, other);
  add_test_chart(page, {"density " + own, "Are the genes still correlated?", markup("In {}.", other)},
                 "Mean correlation", result.unit, units, &UnitFate::density);
  add_test_chart(page,
                 {"preservation " + own, "Are the same pairs the strong ones?",
                  markup("Over each {}'s pairs of genes.", noun)},
                 "Correlation of the cohorts' correlations", result.unit, units, &UnitFate::preservation);
  Table table({"Number",
               "Genes",
               {"Shared", "Its genes that both cohorts analysed"},
               "Best match",
               "Jaccard",
               "Mean r here",
               "Mean r there",
               {"q", "Of the mean r there, against random gene sets"},
               "Preservation",
               {"q", "Of the preservation, against random gene sets"}});
  for (const UnitFate& unit : units) {
    table.add(unit.number, unit.size, unit.shared);
    const UnitOverlap match = unit.best_match ? result.overlaps[*unit.best_match] : UnitOverlap{};
    table.finish(unit_name(result.unit, side == 0 ? match.second : match.first), match.jaccard,
                 unit.own_correlation, unit.density.value, unit.density.q, unit.preservation.value,
                 unit.preservation.q);
  }
  page.table(fmt::format("The {}s of {}", noun, own), {}, table);
}

}  // namespace
}  // namespace coexkit::report

coexkit::io::Report coexkit::io::compare_report(Context& context, const std::array<std::string, 2>& names,
                                                const CohortComparison& result, const CompareCohortsOptions& method,
                                                const ReportOptions& options) {
  using namespace report;
  Page page(context, fmt::format("Modules of {} and {}", names[0], names[1]), options, result.warnings);
  for (const auto& [name, cohort] : std::views::zip(names, result.cohorts)) {
    page.method("Modules were sought among {} of {}.", counted(std::ssize(cohort.found.cluster), "gene"), name);
    describe_modules(page, cohort.found, method.modules, method.modules.steps);
  }
  for (const std::size_t side : {0, 1}) add_fates(page, names, result, side);
  if (!std::isnan(result.adjusted_rand_index))
    page.finding(
        "<b>The two divisions of the {} agree at {:.2f},</b> where 1 is identical and 0 is chance (adjusted Rand "
        "index).",
        counted(std::ssize(result.cohorts[0].shared), "shared gene"), result.adjusted_rand_index);
  page.section("Overlap");
  add_cross_table(page, names, result);
  page.method(
      "On the shared genes, the partitions were compared by hypergeometric tests and the adjusted Rand index ({}). "
      "The mean correlation of each {} in the other cohort, and the correlation of its correlations between the "
      "cohorts, were tested against {} of as many genes, and corrected by the false discovery rate ({}).",
      page.cite(works::kRandIndex), io::name_of(result.unit), counted(method.permutations, "random set"),
      page.cite(works::kFalseDiscovery));
  return std::move(page).finish();
}
