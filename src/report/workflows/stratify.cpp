#include <algorithm>
#include <ranges>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "report/workflows/common.hpp"
#include "report/workflows/stratify_genes.hpp"
#include "report/workflows/stratify_heatmaps.hpp"
#include "report/workflows/survival.hpp"
#include "stratify/stability.hpp"

namespace coexkit::report {
namespace {

class StratifyReport {
 public:
  StratifyReport(Page& page, std::span<const View> views, const StratifyResult& result,
                 const StratifyOptions& method)
      : page_(page),
        views_(views),
        result_(result),
        method_(method),
        patients_(std::ssize(result.fused.patients)),
        heatmaps_(result) {
    for (const Partition& partition : result.partitions) partition_names_.push_back(partition.name);
  }

  void write() {
    describe_views();
    add_group_findings();
    page_.section("Groups");
    add_group_table();
    for (const Partition& partition : result_.partitions) add_counts(partition);
    if (result_.molecular) {
      describe_grouping();
      add_cuts();
      heatmaps_.add_similarity(page_);
    }
    add_patient_table();
    if (!result_.survival.empty()) add_survival();
    add_views();
    add_differences(page_, views_, result_.findings, called_, method_.differential);
    add_group_pathways(page_, views_, result_.findings);
  }

 private:
  void describe_views() {
    page_.method("We studied the {} with data in every view.", counted(patients_, "patient"));
    for (const auto& [view, account] : std::views::zip(views_, result_.fused.views)) {
      describe_preparation(page_, fmt::format("The data of the view “{}”", view.name), account.preparation,
                           view.expression.scale);
      if (!account.used) page_.method("This view was left out of the grouping.");
    }
  }

  void describe_grouping() {
    const auto& [features, prepare, lmqcm, similarity] = method_.fuse;
    page_.method("The grouping is adapted from an earlier study ({}), and never used the outcomes.",
                 page_.cite(works::kPatientStudy));
    if (features == Features::rows) {
      page_.method("Patients were described by the z-scores of every gene.");
    } else {
      page_.method(
          "Modules were found in each view by lmQCM ({}; {} correlation, γ = {}, λ = {}, t = {}, β = {}), and "
          "patients were described by {}.",
          page_.cite(works::kLmqcm), name_of(lmqcm.correlation), lmqcm.gamma, lmqcm.lambda, lmqcm.t, lmqcm.beta,
          features == Features::eigengenes
              ? "the modules' eigengenes"
              : "ten principal components and, in views with at least three modules, their eigengenes");
    }
    page_.method("Similarities between patients came from {} kernel.",
                 similarity.kernel == Kernel::exponential ? "a scaled exponential" : "a density");
    if (std::ranges::count(result_.fused.views, true, &ViewAccount::used) > 1) {
      if (similarity.joining == Joining::fusion) {
        page_.method("Views were joined by similarity network fusion ({}).", page_.cite(works::kFusion));
      } else {
        page_.method("Views were joined by the geometric mean of their similarities.");
      }
    }
    if (method_.consensus == Consensus::mrcps) {
      page_.method("Groups were fitted to the similarity and to {} by MRCPS ({}).", listed(partition_names_),
                   page_.cite(works::kMrcps));
    } else {
      page_.method(
          "The leading eigenvectors of the similarity{} were clustered by Ward's method ({}), followed by "
          "k-means.",
          refines_labels() ? fmt::format(", beside indicators of {} with weight {},", listed(partition_names_),
                                         method_.clinical_weight)
                           : "",
          page_.cite(works::kWard));
    }
    page_.method(
        "{}{}.", reason_for_count(),
        result_.cuts.rule == CutRule::silhouette ? fmt::format(" ({})", page_.cite(works::kSilhouette)) : "");
    if (!result_.stability.empty()) {
      page_.method("Stability is the mean adjusted Rand index ({}) of {} on 80% of the patients.",
                   page_.cite(works::kRandIndex), counted(std::ssize(result_.stability), "rerun"));
    }
  }

  [[nodiscard]] bool refines_labels() const {
    return !result_.partitions.empty() && (method_.clinical_weight > 0 || method_.consensus == Consensus::mrcps);
  }

  [[nodiscard]] std::string_view reason_for_count() const {
    switch (result_.cuts.rule) {
      case CutRule::silhouette:
        return "Among numbers of groups that explain at least half of the variation in each kind of data, the one "
               "with the best mean silhouette was taken";
      case CutRule::best_r2:
        return "No number of groups explained half of the variation in each kind of data, so the nearest was taken";
      case CutRule::one_split: return "One split dominated the similarity, so two groups were taken";
      case CutRule::all_small: return "Every number of groups gave one of under five patients, so two were taken";
      case CutRule::nmi: return "The number of groups that agreed best with the clinical labels was taken";
      default: return "The number of groups was set beforehand";
    }
  }

  void add_group_findings() {
    if (!result_.molecular) {
      return page_.caution(
          "<b>The data show no molecular structure.</b> No view is more correlated than noise, so {}.",
          result_.partitions.empty() ? "all patients are one group" : "the groups are only the clinical labels");
    }
    std::vector<std::string> sizes;
    for (Index group = 1; group <= std::ssize(result_.groups.levels); ++group)
      sizes.push_back(with_commas(std::ranges::count(result_.groups.labels, group)));
    std::vector<std::string> sources;
    for (const auto& [view, account] : std::views::zip(views_, result_.fused.views)) {
      if (account.used) sources.push_back(view.name);
    }
    if (refines_labels()) sources.append_range(partition_names_);
    page_.finding("<b>The {} fall into {},</b> of {} patients. They were built from {}, and never from outcomes.",
                  counted(patients_, "patient"), counted(std::ssize(sizes), "group"), listed(sizes, 12),
                  listed(sources));
    const double stability = result_.mean_stability();
    if (result_.stability.empty()) {
      page_.caution(
          "<b>The groups' stability was not checked.</b> Clustering always gives groups; "
          "<code>--stability 20</code> tests whether they return when patients are left out.");
    } else if (stability < kLeastTrustedStability) {
      page_.caution(
          "<b>The groups are not stable.</b> Reruns on 80% of the patients agree with them at only {:.2f}, "
          "where 1 is identical and 0 is chance.",
          stability);
    } else {
      page_.finding(
          "<b>The groups largely return</b> in reruns on 80% of the patients: they agree at {:.2f}, where 1 "
          "is identical and 0 is chance.",
          stability);
    }
  }

  [[nodiscard]] std::string commonest_level(const Partition& partition, Index group) const {
    std::vector<Index> counts(partition.levels.size() + 1);
    for (const auto [own, label] : std::views::zip(result_.groups.labels, partition.labels))
      counts[label] += own == group ? 1 : 0;
    const auto most = std::ranges::max_element(counts);
    return fmt::format("{} ({:.0f}%)", partition.level_or(most - counts.begin(), "unknown"),
                       100 * fraction(*most, std::ranges::count(result_.groups.labels, group)));
  }

  [[nodiscard]] std::string top_genes(std::string_view group, Call call) const {
    std::vector<std::string> names;
    for (const CalledGene& gene : called_) {
      if (gene.group == group && gene.difference->call == call) names.emplace_back(gene.name);
    }
    return listed(names, 4);
  }

  void add_group_table() {
    std::vector<Column> columns{"Group", "Patients"};
    for (const std::string& name : partition_names_) columns.emplace_back("Commonest " + name);
    columns.insert(columns.end(), {"Higher genes", "Lower genes"});
    Table table(std::move(columns));
    for (const auto [k, name] : std::views::enumerate(result_.groups.levels)) {
      table.add(k + 1, std::ranges::count(result_.groups.labels, k + 1));
      for (const Partition& partition : result_.partitions) table.add(commonest_level(partition, k + 1));
      table.finish(top_genes(name, Call::up), top_genes(name, Call::down));
    }
    page_.table("What marks each group", markup("Genes are against all other patients, the clearest first."),
                table);
  }

  void add_counts(const Partition& partition) {
    std::vector<std::string> levels = partition.levels;
    if (std::ranges::contains(partition.labels, 0)) levels.emplace_back("unknown");
    Matrix<double> counts(std::ssize(result_.groups.levels), std::ssize(levels), 0);
    for (const auto [group, label] : std::views::zip(result_.groups.labels, partition.labels))
      ++counts(group - 1, label > 0 ? label - 1 : counts.cols() - 1);
    const ColourScale scale{.title = "Patients", .high = std::ranges::max(counts.values())};
    page_.figure(
        {"groups by " + partition.name, "Groups by " + partition.name,
         markup("The patients of each group at each level of {}.", partition.name)},
        with_values({std::move(counts), scale, {"Group", result_.groups.levels}, {partition.name, levels}}));
  }

  void add_cuts() {
    const Cuts& cuts = result_.cuts;
    Chart chart{.x = {.title = "Number of groups", .kind = Axis::Kind::whole},
                .y = {.title = "Score", .high = 1},
                .width = 280,
                .height = 208,
                .x_guides = {{static_cast<double>(cuts.tried[cuts.chosen].groups), "chosen"}}};
    constexpr auto kScores =
        std::to_array<std::pair<const char*, double Cut::*>>({{"Molecular R²", &Cut::molecular_r2},
                                                              {"Clinical R²", &Cut::clinical_r2},
                                                              {"Silhouette", &Cut::silhouette},
                                                              {"Agreement (NMI)", &Cut::nmi}});
    for (const auto& [k, score] : std::views::enumerate(kScores)) {
      const Colour colour = score.second == &Cut::silhouette ? kInk : kDarkGrey;
      Series series{score.first, Marker{colour, static_cast<Shape>(k), 4, k < 2}, Stroke{colour, 1.3}};
      for (const Cut& cut : cuts.tried)
        series.points.push_back({static_cast<double>(cut.groups), cut.*score.second});
      if (!std::isnan(series.points[cuts.chosen].y)) chart.series.push_back(std::move(series));
    }
    page_.figure(
        {"number of groups", "How many groups?",
         markup("R² is the share of variation that the groups explain, and the silhouette is how distinct they "
                "are. {}.",
                reason_for_count())},
        std::move(chart));
  }

  void add_patient_table() {
    std::vector<Column> columns{"Patient", "Group", {"Molecular group", "Without the clinical labels"}};
    columns.append_range(partition_names_);
    Table table(std::move(columns));
    for (const auto [i, name] : std::views::enumerate(result_.fused.patients)) {
      table.add(name, result_.groups.labels[i],
                result_.molecular ? result_.molecular->level_or(result_.molecular->labels[i], "NA") : "NA");
      for (const Partition& partition : result_.partitions)
        table.add(partition.level_or(partition.labels[i], "unknown"));
      table.finish();
    }
    page_.table("Patients", {}, table);
    Table left_out({"Patient", "Reason"});
    for (const auto& [patient, reason] : result_.fused.left_out) left_out.finish(patient, reason);
    page_.table("Patients left out", {}, left_out);
  }

  void add_survival() {
    const Partition clinical = result_.partitions.empty() ? Partition{} : crossed(result_.partitions);
    std::vector<ShownSurvival> groupings;
    for (const SurvivalResult& own : result_.survival | std::views::reverse) {
      if (own.groups.name == result_.groups.name) {
        add_survival_finding(page_,
                             groupings.emplace_back(own, "group", "Group ", Palette::found, result_.groups.levels));
      } else if (!result_.molecular || own.groups.name != result_.molecular->name) {
        groupings.emplace_back(own, listed(partition_names_), "", Palette::given, clinical.levels);
      } else if (result_.molecular->labels != result_.groups.labels) {
        groupings.emplace_back(own, "molecular data alone", "Molecular ", Palette::other,
                               result_.molecular->levels);
      }
    }
    add_survival_section(page_, groupings);
    if (!result_.added || result_.added->df == 0) return;
    const std::string labels = listed(partition_names_);
    page_.method("What the molecular data add was tested by a log-rank test stratified by {}.", labels);
    if (result_.added->p <= kUsualAlpha) {
      page_.finding(
          "<b>The groups add to what {0} can tell.</b> Among patients with the same {0}, survival still "
          "differs by group ({1}).",
          labels, describe(*result_.added));
    } else {
      page_.caution(
          "<b>The groups are not shown to add to {0}.</b> Among patients with the same {0}, survival does "
          "not differ clearly by group ({1}).",
          labels, describe(*result_.added));
    }
  }

  void add_views() {
    page_.section("Views and modules");
    Table views({"View",
                 "Genes",
                 {"Structure", "Its strongest pattern, over what noise gives. Under 1.5 it is left out"},
                 "Used",
                 "Modules"});
    Table modules({"View", "Module", "Size", {"Variance explained", "By its eigengene"}, "Genes"});
    for (const auto& [view, account] : std::views::zip(views_, result_.fused.views)) {
      views.finish(view.name, std::ssize(account.preparation.genes), account.structure, account.used,
                   std::ssize(account.modules));
      for (const auto [k, module] : std::views::enumerate(account.modules)) {
        modules.finish(view.name, k + 1, std::ssize(module.genes), module.variance_explained,
                       listed(picked(view.expression.genes, module.genes), module.genes.size()));
      }
      if (!account.modules.empty()) heatmaps_.add_eigengenes(page_, view, account.modules);
    }
    page_.table("Views", markup("A view is one matrix of measurements."), views);
    page_.table("Modules", markup("Sets of strongly correlated genes, which may overlap."), modules);
  }

  Page& page_;
  std::span<const View> views_;
  const StratifyResult& result_;
  const StratifyOptions& method_;
  Index patients_;
  PatientHeatmaps heatmaps_;
  std::vector<CalledGene> called_ = called_genes(views_, result_.findings);
  std::vector<std::string> partition_names_;
};

}  // namespace
}  // namespace coexkit::report

coexkit::io::Report coexkit::io::stratify_report(Context& context, std::span<const View> views,
                                                 const StratifyResult& result, const StratifyOptions& method,
                                                 const ReportOptions& options) {
  report::Page page(context, "Groups of patients", options, result.warnings);
  report::StratifyReport(page, views, result, method).write();
  return std::move(page).finish();
}
