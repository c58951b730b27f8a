#include "report/workflows/stratify_heatmaps.hpp"

#include <algorithm>
#include <ranges>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "report/workflows/common.hpp"
#include "stats/quantile.hpp"

namespace coexkit::report {

PatientHeatmaps::PatientHeatmaps(const StratifyResult& result)
    : result_(result), patients_(std::ssize(result.fused.patients)) {
  std::vector<Index> order = all_indices(patients_);
  const auto sort_by = [&](const Partition& partition) {
    std::ranges::stable_sort(order, {}, [&](Index patient) { return partition.labels[patient]; });
  };
  if (result.molecular) sort_by(*result.molecular);
  std::ranges::for_each(result.partitions | std::views::reverse, sort_by);
  sort_by(result.groups);
  columns_ = thinned(order);
}

std::vector<Band> PatientHeatmaps::bands() const {
  std::vector<Band> bands{{{"Group", result_.groups.levels, picked(result_.groups.labels, columns_)}}};
  for (const auto& [name, levels, labels] : result_.partitions)
    bands.push_back({{name, levels, picked(labels, columns_)}, Palette::given});
  return bands;
}

HeatmapSide PatientHeatmaps::patient_side() const {
  return {"Patients, by group", picked(result_.fused.patients, columns_)};
}

void PatientHeatmaps::add_similarity(Page& page) const {
  const Index shown = std::ssize(columns_);
  Matrix<double> values(shown, shown);
  std::vector<double> pairs;
  for (Index i = 0; i < shown; ++i) {
    for (Index j = 0; j < shown; ++j) values(i, j) = result_.fused.similarity(columns_[i], columns_[j]);
    pairs.append_range(values.row(i).first(i));
  }
  const ColourScale scale{.title = "Similarity", .high = quantile(pairs, 0.98)};
  page.figure({"similarity", "Molecular similarity of patients",
               markup("Dark blocks on the diagonal are groups whose patients resemble each other. The top 2% of "
                      "values share the darkest colour.{}",
                      note_thinning(shown, patients_, "patient"))},
              Heatmap{std::move(values), scale, patient_side(), patient_side(), 440, 440, bands()});
}

void PatientHeatmaps::add_eigengenes(Page& page, const View& view, std::span<const EigengeneModule> all) const {
  constexpr Index kMostEigengenes = 60;
  const auto modules = all.first(std::min(std::ssize(all), kMostEigengenes));
  Heatmap heatmap{Matrix<double>(std::ssize(modules), std::ssize(columns_)),
                  about_zero("Eigengene (z)", 2.5),
                  {},
                  patient_side(),
                  760,
                  std::max(40.0, (modules.size() > 20 ? 12.0 : 20.0) * static_cast<double>(modules.size())),
                  bands()};
  for (const auto [k, module] : std::views::enumerate(modules)) {
    heatmap.rows.names.push_back(fmt::format("Module {}", k + 1));
    for (const auto [j, patient] : std::views::enumerate(columns_))
      heatmap.values(k, j) = module.eigengene[patient] * std::sqrt(static_cast<double>(patients_ - 1));
  }
  page.figure({"eigengenes " + view.name, "Modules of " + view.name,
               markup("An eigengene sums up a module's genes in each patient: red is high and blue is low.{}{}",
                      note_thinning(std::ssize(columns_), patients_, "patient"),
                      modules.size() < all.size() ? " Only the largest modules are shown." : "")},
              std::move(heatmap));
}

}  // namespace coexkit::report
