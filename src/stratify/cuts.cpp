#include "stratify/cuts.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <coexkit/ward.hpp>

#include "formulas/ties.hpp"
#include "stats/groups.hpp"
#include "stats/silhouette.hpp"
#include "stratify/pairwise.hpp"
#include "stratify/points.hpp"

namespace coexkit {
namespace {

constexpr Index kMostGroupsTried = 8;
constexpr Index kFewestPerGroup = 5;
constexpr double kEnoughR2 = 0.5;

std::vector<Index> group_counts(std::optional<Index> given, Index patients) {
  if (given) return {*given};
  return std::views::iota(Index{2}, std::min(kMostGroupsTried, patients) + 1) | std::ranges::to<std::vector>();
}

Matrix<double> means_of(const Matrix<double>& points, std::span<const Index> labels, Index groups) {
  const std::vector<Index> sizes = sizes_of(labels, groups);
  Matrix<double> means(groups + 1, points.cols(), 0.0);
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index k = 0; k < points.cols(); ++k)
      means(labels[i], k) += points(i, k) / static_cast<double>(sizes[labels[i]]);
  }
  return means;
}

std::vector<Index> polished(const Workers& workers, const Matrix<double>& points, std::vector<Index> labels,
                            Index groups) {
  constexpr int kMostMoves = 100;
  for (int move = 0; move < kMostMoves; ++move) {
    const Matrix<double> means = means_of(points, labels, groups);
    std::vector<Index> moved(labels.size(), 1);
    workers.for_rows(points.rows(), groups * points.cols(), [&](Index i) {
      double nearest = squared_distance(points.row(i), means.row(1));
      for (Index group = 2; group <= groups; ++group) {
        const double distance = squared_distance(points.row(i), means.row(group));
        if (formulas::beats(nearest, distance)) std::tie(nearest, moved[i]) = std::pair(distance, group);
      }
    });
    if (moved == labels || std::ranges::count(sizes_of(moved, groups), 0) > 1) break;
    labels = std::move(moved);
  }
  return labels;
}

// The share of a centred block's sum of squares that lies between groups.
double r_squared(const Matrix<double>& block, const Cut& cut) {
  const Matrix<double> means = means_of(block, cut.labels, cut.groups);
  double between = 0;
  double total = 0;
  for (Index i = 0; i < block.rows(); ++i) {
    between += squared_distance(means.row(cut.labels[i]), means.row(0));
    total += squared_distance(block.row(i), means.row(0));
  }
  return total > 0 ? between / total : 0;
}

void add_silhouettes(const SymmetricMatrix<double>& distances, std::span<Cut> cuts) {
  std::vector<std::vector<Index>> labellings;
  for (const Cut& cut : cuts) labellings.push_back(cut.labels);
  const std::vector<double> widths = mean_silhouettes(distances, labellings);
  for (std::size_t k = 0; k < cuts.size(); ++k) cuts[k].silhouette = widths[k];
}

void choose(Cuts& cuts, bool has_one_split) {
  cuts.rule = has_one_split ? CutRule::one_split : CutRule::all_small;
  if (has_one_split) return;
  const auto lower_r2 = [](const Cut& cut) { return std::fmin(cut.molecular_r2, cut.clinical_r2); };
  // A strongest candidate must be positive.
  constexpr double kLift = 2;
  formulas::Strongest widest;
  formulas::Strongest nearest;
  for (Index k = 0; k < std::ssize(cuts.tried); ++k) {
    const Cut& cut = cuts.tried[k];
    if (cut.smallest < kFewestPerGroup) continue;
    nearest.consider(kLift + lower_r2(cut), k);
    if (!formulas::beats(kEnoughR2, lower_r2(cut))) widest.consider(kLift + cut.silhouette, k);
  }
  if (nearest.item < 0) return;
  cuts.rule = widest.item >= 0 ? CutRule::silhouette : CutRule::best_r2;
  cuts.chosen = widest.item >= 0 ? widest.item : nearest.item;
}

}  // namespace

Cut cut_of(std::span<const Index> labels, Index groups) {
  const std::vector<Group> members = groups_by_size(labels);
  return {.groups = groups,
          .smallest = std::ssize(members.back()),
          .labels = label_groups(members, std::ssize(labels))};
}

Cuts cut_patients(Context& context, const Blocks& blocks, std::optional<Index> groups) {
  Runtime& runtime = context.runtime();
  const Matrix<double> points = side_by_side(blocks.molecular, blocks.clinical);
  const bool has_clinical = blocks.clinical.cols() > 0;
  const Tree tree = ward(context, distances_between(runtime, points.view()));

  Cuts cuts;
  for (const Index count : group_counts(groups, points.rows())) {
    Cut& cut =
        cuts.tried.emplace_back(cut_of(polished(runtime.workers(), points, cut_tree(tree, count), count), count));
    cut.molecular_r2 = r_squared(blocks.molecular, cut);
    if (has_clinical) cut.clinical_r2 = r_squared(blocks.clinical, cut);
  }
  add_silhouettes(distances_between(runtime, points.view()), cuts.tried);
  if (!groups) choose(cuts, blocks.has_one_split && !has_clinical);
  return cuts;
}

}  // namespace coexkit
