#include <algorithm>
#include <map>
#include <ranges>

#include "core/arithmetic.hpp"
#include "report/workflows/common.hpp"
#include "report/workflows/study.hpp"

namespace coexkit::report {
namespace {

// A sweep has counted at many cutoffs, and the run after it at just one.
std::vector<ChanceTrial> trials_of(const StudyResult& result, const ChanceCheck& check) {
  if (!result.sweep || !result.sweep->chosen) return check.trials;
  ChanceTrial trial{result.found.route.correlation, std::ssize(result.found.cluster), {}};
  for (const SweepSetting& setting : result.sweep->settings) {
    if (setting.steps == 0)
      trial.counts.push_back({setting.cutoff, setting.edges, setting.chance_edges.value_or(0), setting.passes});
  }
  return {trial};
}

void add_chance(Page& page, const ModulesResult& found, std::span<const ChanceTrial> trials) {
  Chart chart{.x = {"Correlation cutoff"},
              .y = {.title = "Edges + 1", .low = 1, .kind = Axis::Kind::logarithmic},
              .width = 300};
  for (const auto [k, trial] : std::views::enumerate(trials)) {
    const std::string route =
        trials.size() == 1 ? "" : fmt::format(": {}, {}", name_of(trial.correlation), counted(trial.genes, "gene"));
    const Colour colour = colour_of(k + 1, Palette::given);
    Series real{"Real" + route, Marker{colour, Shape::circle, 3}, Stroke{colour, 2}};
    Series shuffled{"Shuffled" + route, Marker{colour, Shape::circle, 2.5, true},
                    Stroke{colour, 1.3, Dash::dashed}};
    for (const ChanceCount& count : trial.counts) {
      real.points.push_back({count.cutoff, static_cast<double>(count.edges + 1)});
      shuffled.points.push_back({count.cutoff, static_cast<double>(count.chance_edges + 1)});
    }
    chart.series.insert(chart.series.end(), {real, shuffled});
  }
  if (found.route.cutoff) chart.x_guides = {{*found.route.cutoff, "used"}};
  page.figure(
      {"chance", "Edges against chance",
       markup(
           "Shuffling each gene keeps depth and outliers, but breaks co-expression. A cutoff passes if real edges "
           "outnumber shuffled ones 20 times.")},
      std::move(chart));
}

Chart sweep_chart(const SweepResult& sweep, std::string title, double SweepSetting::* score) {
  std::map<int, Series> by_steps;
  for (const SweepSetting& setting : sweep.settings) {
    const Colour colour = colour_of(setting.steps + 1, Palette::given);
    const Marker marker{colour, static_cast<Shape>(setting.steps % 4), 2.8};
    by_steps.try_emplace(setting.steps, counted(setting.steps, "step"), marker, Stroke{colour, 1.3})
        .first->second.points.push_back({setting.cutoff, setting.*score});
  }
  Chart chart{.x = {"Correlation cutoff"},
              .y = {std::move(title), 0},
              .width = 380,
              .series = by_steps | std::views::values | std::ranges::to<std::vector>()};
  if (sweep.chosen) {
    const SweepSetting& chosen = sweep.settings[*sweep.chosen];
    chart.series.push_back({.name = "Chosen",
                            .marker = Marker{kVermilion, Shape::circle, 3.5, false, true},
                            .points = {{chosen.cutoff, chosen.*score}}});
  }
  return chart;
}

void add_sweep(Page& page, const SweepResult& sweep) {
  if (sweep.chosen) {
    const SweepSetting& chosen = sweep.settings[*sweep.chosen];
    page.finding(
        "<b>The sweep chose a cutoff of {} and {},</b> out of {}.{}", chosen.cutoff, counted(chosen.steps, "step"),
        counted(std::ssize(sweep.settings), "setting"),
        sweep.on_edge ? " That is at the edge of those tried, so a wider sweep might choose otherwise." : "");
    page.method(
        "The cutoff and the number of steps were chosen without any label, from {}: that with the highest total "
        "score among the quarter with the most even cluster sizes.",
        counted(std::ssize(sweep.settings), "setting"));
    page.figure({"sweep score", "Total score of each setting",
                 markup("Higher means tighter and more distinct clusters. Settings that fail the check against "
                        "chance have no score.")},
                sweep_chart(sweep, "Total score S", &SweepSetting::total_score));
    Chart sizes = sweep_chart(sweep, "SD of cluster sizes", &SweepSetting::size_sd);
    sizes.y_guides = {{sweep.most_size_sd, "limit"}};
    page.figure(
        {"sweep sizes", "Evenness of cluster sizes",
         markup("Lower is more even. The chosen setting has the highest score among those under the dashed line.")},
        std::move(sizes));
  } else {
    page.caution("<b>The sweep chose nothing:</b> no setting passes the check against chance.");
  }
  Table table({"Cutoff",
               "Steps",
               "Edges",
               {"Chance edges", "In shuffled data"},
               "Genes without edges",
               "Passes",
               "Total score",
               "SD of sizes",
               "Chosen"});
  for (const auto [k, setting] : std::views::enumerate(sweep.settings)) {
    table.finish(setting.cutoff, setting.steps, setting.edges,
                 setting.chance_edges ? static_cast<double>(*setting.chance_edges) : kNan, setting.isolated,
                 setting.passes, setting.total_score, setting.size_sd, sweep.chosen == k);
  }
  page.table("Settings of the sweep", {}, table);
}

void add_silhouettes(Page& page, const ModulesResult& found, const Silhouettes& silhouettes) {
  Series widths{.name = "silhouette", .marker = Marker{kInk}, .line = Stroke{kInk, 1.3}, .in_legend = false};
  for (const auto [clusters, width] : silhouettes.cuts)
    widths.points.push_back({static_cast<double>(clusters), width});
  page.figure(
      {"silhouette", "How many clusters?",
       markup("A higher silhouette means more distinct clusters; <code>--clusters</code> sets their number.{}",
              note_thinning(silhouettes.genes, found.tree.tree.leaves, "gene"))},
      Chart{.x = {.title = "Number of clusters", .kind = Axis::Kind::whole},
            .y = {"Mean silhouette"},
            .width = 300,
            .series = {std::move(widths)},
            .x_guides = {{static_cast<double>(std::ranges::max(found.cluster)), "used"}}});
}

void add_recode(Page& page, const ShownStudy& study, const RecodeSummary& recode) {
  Chart chart{.x = {"Mean expression, as analysed"},
              .y = {.title = "Variance, over that of noise", .kind = Axis::Kind::logarithmic},
              .width = 300,
              .series = {{"Noise alone", Marker{kGrey, Shape::circle, 1.8}},
                         {"More than noise", Marker{kBlue, Shape::circle, 1.8}}},
              .y_guides = {{1}}};
  if (study.method.modules.published) chart.x.kind = Axis::Kind::logarithmic;
  for (const auto& [name, mean, variance, kind] :
       std::views::zip(study.genes, study.result.gene_means, recode.variances, recode.significance))
    chart.series[kind == Significance::significant ? 1 : 0].points.push_back({mean, variance, name});
  constexpr std::array kVerdicts{
      "most genes vary as much as sampling noise predicts, so RECODE suits these data",
      "most genes vary far more than sampling noise, which RECODE can do little about",
      "some genes vary less than its noise model allows, so RECODE does not suit these data"};
  const char grade = static_cast<char>(recode.applicability);
  page.figure({"recode", "RECODE's noise model",
               markup("Each dot is a gene, and the dashed line is pure sampling noise. This is class {}: {}.",
                      grade, kVerdicts.at(grade - 'A'))},
              std::move(chart));
}

}  // namespace

void add_setting_figures(Page& page, const ShownStudy& study) {
  const StudyResult& result = study.result;
  const ModulesResult& found = result.found;
  page.section("Checks");
  if (found.chance) add_chance(page, found, trials_of(result, *found.chance));
  if (result.scores && !result.scores->silhouettes.cuts.empty())
    add_silhouettes(page, found, result.scores->silhouettes);
  if (found.recode) add_recode(page, study, *found.recode);
  if (!result.sweep) return;
  page.section("Sweep");
  add_sweep(page, *result.sweep);
}

}  // namespace coexkit::report
