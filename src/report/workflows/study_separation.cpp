#include <algorithm>
#include <ranges>

#include "report/draw/row_chart.hpp"
#include "report/workflows/common.hpp"
#include "report/workflows/study.hpp"
#include "stats/quantile.hpp"

namespace coexkit::report {
namespace {

Series curve_of(std::string name, const Separation& separation, Stroke stroke,
                double SeparationPoint::* measure = &SeparationPoint::mean) {
  Series series{.name = std::move(name), .line = stroke};
  for (const SeparationPoint& point : separation.curve) series.points.push_back({point.cutoff, point.*measure});
  return series;
}

class SeparationSection {
 public:
  SeparationSection(Page& page, const ShownStudy& study, const GroupStudy& groups)
      : page_(page), study_(study), groups_(groups) {
    for (const auto [place, unit] : std::views::enumerate(groups.units)) {
      if (unit.separation) separated_.push_back(place);
    }
    std::ranges::stable_sort(separated_, std::greater(), [&](Index place) { return separation(place).best.mean; });
  }

  void write() {
    if (separated_.empty()) return;
    page_.section("Separation");
    page_.paragraph(
        "Samples are linked if a {}'s genes show the same pattern in both. <b>Separation</b> is how much more "
        "often samples are linked within a group than between the groups, at the best cutoff: 0 is none, and 1 is "
        "complete. It does not see a {} that is simply higher in one group.",
        study_.noun(), study_.noun());
    describe_test();
    add_findings();
    add_curves();
    add_random_sets();
    add_directions(separated_.front());
    add_table();
    add_sample_networks(page_, study_, groups_, separated_);
  }

 private:
  [[nodiscard]] const UnitSummary& unit(Index place) const { return study_.result.units[place]; }
  [[nodiscard]] const Separation& separation(Index place) const { return groups_.units[place].separation.value(); }

  void describe_test() {
    page_.method(
        "For each {}, samples were linked by their Spearman correlation over its genes, at cutoffs from 0.50 to "
        "0.99; separation was the largest excess of link density within the groups over that between them.",
        study_.noun());
    page_.method(
        "It was tested against {}{} permutations of the labels ({}), allowing for the choice of cutoff and of {} "
        "by the maximum statistic ({}).",
        groups_.exact ? "all " : "", with_commas(groups_.relabellings), page_.cite(works::kPermutationP),
        study_.noun(), page_.cite(works::kMaxT));
    if (const Index sets = std::ssize(separation(separated_.front()).random); sets > 0)
      page_.method("It was also compared with that of {} of as many genes.", counted(sets, "random set"));
  }

  void add_findings() {
    std::vector<Index> places = separated_;
    std::erase_if(places, [&](Index place) { return unit(place).number == 0; });
    if (places.empty()) return;
    const Separation& best = separation(places.front());
    const std::string name = study_.name_with_hubs(unit(places.front()));
    const Index significant =
        std::ranges::count_if(places, [&](Index place) { return separation(place).significant; });
    if (significant == 0) {
      page_.caution(
          "<b>No {} separates the groups by its pattern</b> better than shuffled labels do. The nearest is {}, "
          "with a separation of {:.2f} (corrected p = {}).",
          study_.noun(), name, best.best.mean, p_value(best.p_family));
    } else {
      page_.finding(
          "<b>{} of {} tested separate{} the groups by pattern</b> better than shuffled labels do. The best is {}, "
          "with a separation of {:.2f} (corrected p = {}).{}",
          significant, counted(std::ssize(places), study_.noun()), significant == 1 ? "s" : "", name,
          best.best.mean, p_value(best.p_family), study_.note_on_genes(places.front()));
    }
    if (best.random.empty())
      return page_.caution("<b>The {}s were not compared with random gene sets.</b>", study_.noun());
    std::erase_if(places, [&](Index place) { return !separation(place).special; });
    if (places.empty()) {
      return page_.caution(
          "<b>No {0} does better than random gene sets.</b> Random sets of as many genes as the best {0} reach a "
          "separation of {1:.2f} on average, against its {2:.2f} (corrected p = {3}).{4}",
          study_.noun(), best.random_mean, best.best.mean, p_value(best.p_random_family),
          significant > 0 ? " The groups differ in many genes, and these are not shown to be special." : "");
    }
    const Separation& special = separation(places.front());
    page_.finding(
        "<b>{} do{} better than random gene sets</b> of equal size. The best is {}, with {:.2f} against their "
        "{:.2f} (corrected p = {}).",
        counted(std::ssize(places), study_.noun()), places.size() == 1 ? "es" : "",
        study_.name_with_hubs(unit(places.front())), special.best.mean, special.random_mean,
        p_value(special.p_random_family));
  }

  void add_curves() {
    constexpr Index kNamed = 6;
    Chart chart{.x = {"Cutoff of the samples' correlation"}, .y = {"Separation"}, .width = 380, .height = 280};
    for (const Index place : separated_ | std::views::drop(kNamed)) {
      chart.series.push_back(curve_of(study_.name_at(place), separation(place), {Colour{0xDDDDDD}}));
      chart.series.back().in_legend = false;
    }
    for (const Index place : separated_ | std::views::take(kNamed))
      chart.series.push_back(curve_of(study_.name_at(place), separation(place), stroke_of(unit(place).number)));
    if (const auto& own = groups_.differential.separation)
      chart.series.push_back(curve_of("Control: genes that differ", *own, {kDarkGrey, 1.6, Dash::dashed}));
    if (const auto& own = groups_.q3.separation)
      chart.series.push_back(curve_of("Control: top 75% of genes", *own, {kDarkGrey, 1.6, Dash::dotted}));
    page_.figure(
        {"separation", "Separation at each cutoff",
         markup(
             "The controls are chosen without the network: genes that differ between the groups, which is "
             "circular, and the 75% of genes that are most expressed.{}",
             std::ssize(separated_) > kNamed ? fmt::format(" Pale lines are the other {}s.", study_.noun()) : "")},
        std::move(chart));
  }

  void add_random_sets() {
    constexpr Stroke kRange{Colour{0xD0D0D0}, 9};
    RowChart chart{.x = Axis{"Separation"}, .width = 280, .note_title = "Corrected p", .interval_stroke = kRange};
    for (const Index place : separated_ | std::views::take(kMostChartedUnits)) {
      std::vector<double> random = separation(place).random;
      if (random.empty()) return;
      const Index number = unit(place).number;
      chart.rows.push_back({"", study_.name(number), separation(place).best.mean,
                            number == 0 ? Marker{kDarkGrey, Shape::circle, 4, true} : ShownStudy::marker(number, 5),
                            Extent{quantile(random, 0.025), quantile(random, 0.975)},
                            p_value(separation(place).p_random_family)});
    }
    page_.figure({"random sets", "Against random gene sets",
                  markup("A grey bar spans 95% of the random sets with as many genes. A {} is special only if it "
                         "lies well to the right of its bar.",
                         study_.noun())},
                 std::move(chart));
  }

  void add_directions(Index place) {
    const auto curve = [&](Label label, double SeparationPoint::* measure) {
      return curve_of("Within " + groups_.levels[label], separation(place), stroke_of(label + 1, Palette::given),
                      measure);
    };
    page_.figure(
        {"separation by group", fmt::format("{}: each group's share", study_.name_at(place)),
         markup("The best separation is the mean of these two (GTOMdiff). A high line is a group whose samples "
                "resemble each other; one near 0 is a varied group.")},
        Chart{.x = {"Cutoff of the samples' correlation"},
              .y = {"Link density, less that between groups"},
              .series = {curve(kGroupA, &SeparationPoint::diff_a), curve(kGroupB, &SeparationPoint::diff_b)},
              .x_guides = {{separation(place).best.cutoff, "best"}}});
  }

  void add_table() {
    Table table({"Genes of",
                 "Genes",
                 "Separation",
                 "At cutoff",
                 "Within " + groups_.levels[kGroupA],
                 "Within " + groups_.levels[kGroupB],
                 {"p", "Against shuffled labels"},
                 {"Corrected p", "Allowing for the others tried"},
                 {"Random sets", "Their mean separation"},
                 {"p, random", "Against those"},
                 {"Corrected p, random", "Allowing for the others tried"}});
    const auto add = [&](std::string_view name, std::span<const Index> genes,
                         const std::optional<Separation>& own) {
      if (!own) return;
      table.finish(name, std::ssize(genes), own->best.mean, own->best.cutoff, own->best.diff_a, own->best.diff_b,
                   own->p, own->p_family, own->random_mean, own->p_random, own->p_random_family);
    };
    for (const Index place : separated_)
      add(study_.name_at(place), unit(place).genes, groups_.units[place].separation);
    add("Control: genes that differ", groups_.differential.genes, groups_.differential.separation);
    add("Control: top 75% of genes", groups_.q3.genes, groups_.q3.separation);
    page_.table("Separation", {}, table);
  }

  Page& page_;
  const ShownStudy& study_;
  const GroupStudy& groups_;
  std::vector<Index> separated_;  // The places of the units that have a separation, best first.
};

}  // namespace

void add_separation_section(Page& page, const ShownStudy& study, const GroupStudy& groups) {
  SeparationSection(page, study, groups).write();
}

}  // namespace coexkit::report
