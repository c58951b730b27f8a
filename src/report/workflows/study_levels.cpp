#include <algorithm>
#include <ranges>

#include "core/lists.hpp"
#include "report/draw/row_chart.hpp"
#include "report/workflows/common.hpp"
#include "report/workflows/study.hpp"

namespace coexkit::report {
namespace {

class LevelSection {
 public:
  LevelSection(Page& page, const ShownStudy& study, const GroupStudy& groups)
      : page_(page), study_(study), groups_(groups), a_(group_name(kGroupA)), b_(group_name(kGroupB)) {}

  void write() {
    std::vector<Index> places = study_.real_units();
    std::ranges::stable_sort(
        places, {}, [&](Index place) { return std::pair(level(place).p, -std::abs(level(place).auc - 0.5)); });
    std::vector<Index> shown(std::from_range, places | std::views::take(kMostChartedUnits));
    std::ranges::stable_sort(shown, std::greater(), [&](Index place) { return level(place).auc; });

    page_.section("Levels");
    add_finding(places);
    describe_test();
    add_chart(shown, shown.size() < places.size());
    add_heatmap(shown, places.front());
    add_table(places);
  }

 private:
  [[nodiscard]] std::string group_name(Label label) const {
    return fmt::format("{} {}", groups_.column, groups_.levels[label]);
  }
  [[nodiscard]] const UnitSummary& unit(Index place) const { return study_.result.units[place]; }
  [[nodiscard]] const UnitLevel& level(Index place) const { return groups_.units[place].level; }

  void add_finding(std::span<const Index> places) {
    const Index differing = std::ranges::count_if(places, [&](Index place) { return level(place).significant; });
    if (differing == 0)
      return page_.caution("<b>No {} is clearly higher or lower</b> in {} than in {}.", study_.noun(), a_, b_);
    const Index best = places.front();
    const bool is_up = level(best).auc > 0.5;
    page_.finding(
        "<b>{} of {} differ{} in level between {} and {}.</b> The clearest is {}, which is higher in {}: in "
        "{:.0f}% of pairs of {}samples from the two groups (q = {}).{}",
        differing, counted(std::ssize(places), study_.noun()), differing == 1 ? "s" : "", a_, b_,
        study_.name_with_hubs(unit(best)), is_up ? a_ : b_, 100 * (is_up ? level(best).auc : 1 - level(best).auc),
        groups_.design.strata.empty() ? "" : "like ", p_value(level(best).q), study_.note_on_genes(best));
  }

  void describe_test() {
    const std::string_view signs =
        study_.method.modules.absolute ? ", with the sign changed for genes that are opposed to its first hub" : "";
    page_.paragraph("A {}'s <b>level</b> in a sample is the mean z-score of its genes{}.", study_.noun(), signs);
    page_.method("Each {}'s mean z-score{} was compared by {}, and corrected by the false discovery rate ({}).",
                 study_.noun(), signs.empty() ? "" : fmt::format("{},", signs),
                 groups_.design.strata.empty() ? "the rank-sum test" : "van Elteren's stratified rank-sum test",
                 page_.cite(works::kFalseDiscovery));
  }

  void add_chart(std::span<const Index> shown, bool omits_some) {
    RowChart chart{.x = Axis{"AUC", 0, 1}, .guide = 0.5, .width = 300, .note_title = "q"};
    for (const Index place : shown) {
      Marker marker = ShownStudy::marker(unit(place).number, 5);
      marker.hollow = !level(place).significant;
      chart.rows.push_back({"", study_.name_at(place), level(place).auc, marker, {}, p_value(level(place).q)});
    }
    page_.figure({"levels", fmt::format("Levels: {} against {}", a_, groups_.levels[kGroupB]),
                  markup("Right of the dashed line, a {} is higher in {}; left of it, in {}. Hollow marks are not "
                         "significant.{}",
                         study_.noun(), a_, b_, omits_some ? " Only the clearest are shown." : "")},
                 std::move(chart));
  }

  void add_heatmap(std::span<const Index> places, Index sorting) {
    const std::vector<Index> columns = columns_by_group(groups_.design, level(sorting).levels);
    Heatmap heatmap{Matrix<double>(std::ssize(places), std::ssize(columns)),
                    about_zero("Level (z)", 2),
                    {},
                    {fmt::format("Samples, by group and then by {} {}", study_.noun(), unit(sorting).number),
                     picked(study_.samples, picked(groups_.samples, columns))},
                    440,
                    std::max(40.0, 18.0 * static_cast<double>(places.size())),
                    {band_of_groups(groups_.column, groups_.levels, groups_.design, columns)}};
    for (const auto [i, place] : std::views::enumerate(places)) {
      heatmap.rows.names.push_back(study_.name_at(place));
      std::ranges::copy(picked(level(place).levels, columns), heatmap.values.row(i).begin());
    }
    page_.figure({"levels by sample", "Levels in each sample",
                  markup("Red is high and blue is low.{}",
                         note_thinning(std::ssize(columns), std::ssize(groups_.samples), "sample"))},
                 std::move(heatmap));
  }

  void add_table(std::span<const Index> places) {
    Table table({heading_of(study_.result.unit),
                 "Genes",
                 "Mean in " + a_,
                 "Mean in " + b_,
                 {"AUC", fmt::format("The chance that a sample of {} is above one of {}", a_, b_)},
                 "p",
                 "q",
                 {"Differing genes", "Its genes that differ on their own, at q under 0.01"},
                 {"Q3 genes", "Its genes among the 75% with the highest median"}});
    for (const Index place : places) {
      const auto& [own, separation, differing, q3] = groups_.units[place];
      table.finish(unit(place).number, std::ssize(unit(place).genes), own.mean_a, own.mean_b, own.auc, own.p, own.q,
                   differing, q3);
    }
    page_.table("Levels", {}, table);
  }

  Page& page_;
  const ShownStudy& study_;
  const GroupStudy& groups_;
  std::string a_;
  std::string b_;
};

}  // namespace

void add_level_section(Page& page, const ShownStudy& study, const GroupStudy& groups) {
  LevelSection(page, study, groups).write();
}

}  // namespace coexkit::report
