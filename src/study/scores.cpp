#include "study/scores.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "core/refuse.hpp"
#include "network/neighbourhoods.hpp"
#include "stats/silhouette.hpp"

namespace coexkit {
namespace {

constexpr Index kMostSilhouetteClusters = 10;

double mean_over(double sum, Index pairs) { return pairs > 0 ? sum / static_cast<double>(pairs) : kNan; }

double total_score(const ClusterScores& scores, std::span<const Index> clusters, Index genes) {
  const auto inner = [&](Index p) { return scores.sizes[p] > 1 ? scores.overlap(p, p) : 0; };
  double sum = 0;
  for (const Index p : clusters) {
    for (const Index q : clusters) {
      if (q >= p) break;
      const double a = std::max(inner(p), inner(q));
      const double b = std::min(inner(p), inner(q));
      const double g = scores.overlap(p, q);
      sum += fraction(scores.sizes[p] * scores.sizes[q], genes * genes) * (a * b * (1 - g) + a * (1 - b) * g);
    }
  }
  return clusters.size() > 1 ? mean_over(sum, triangle_size(std::ssize(clusters) - 1)) : 0;
}

// In integers, so that equal sizes give equal bits in any order.
double size_sd(std::span<const Index> sizes, Index clusters, Index genes) {
  Index squares = 0;
  for (const Index size : sizes) squares += size * size;
  return std::sqrt(fraction(clusters * squares - genes * genes, clusters * clusters));
}

}  // namespace

Matrix<double> mean_overlaps(const OverlapSums& sums, std::span<const Index> labels, Index last) {
  const std::vector<Index> sizes = sizes_of(labels, std::ranges::max(labels));
  Matrix<double> means = sums.totals(labels, last);
  for (Index p = 0; p <= last; ++p) {
    for (Index q = 0; q <= last; ++q)
      means(p, q) = mean_over(means(p, q), sizes[p] * (sizes[q] - (p == q ? 1 : 0)));
  }
  return means;
}

std::vector<double> inner_scores(const OverlapSums& sums, std::span<const Index> labels) {
  const std::vector<Index> sizes = sizes_of(labels, std::ranges::max(labels));
  std::vector<double> scores(sizes.size());
  sums.for_each_part(labels, [&](Index a, Index b, double sum) { scores[a] += a == b ? sum : 0; });
  for (std::size_t p = 0; p < sizes.size(); ++p) scores[p] = mean_over(scores[p], triangle_size(sizes[p] - 1));
  return scores;
}

ClusterScores scores_of(const OverlapSums& sums, std::span<const Index> clusters) {
  const Index last = std::ranges::max(clusters);
  ClusterScores scores{sizes_of(clusters, last), mean_overlaps(sums, clusters, last)};
  std::vector<Index> present = all_indices(last + 1);
  std::erase_if(present, [&](Index cluster) { return scores.sizes[cluster] == 0; });
  scores.total = total_score(scores, present, std::ssize(clusters));
  scores.size_sd = size_sd(scores.sizes, std::ssize(present), std::ssize(clusters));
  return scores;
}

Silhouettes silhouettes_of(const Tree& tree, const DistanceSample& sample, Index clusters) {
  Silhouettes result{.cuts = {}, .genes = std::ssize(sample.leaves)};
  std::vector<std::vector<Index>> labellings;
  for (Index count = 2; count <= tree.leaves; ++count) {
    if (count > kMostSilhouetteClusters && count != clusters) continue;
    result.cuts.push_back({count});
    labellings.push_back(picked(cut_tree(tree, count), sample.leaves));
  }
  const std::vector<double> widths = mean_silhouettes(sample.distances, labellings);
  for (std::size_t k = 0; k < widths.size(); ++k) result.cuts[k].width = widths[k];
  return result;
}

ClusterScores score_clusters(Context& context, const Network& network, std::span<const Index> clusters,
                             const GtomOptions& options) {
  check_steps(options.steps);
  if (clusters.empty() || std::ssize(clusters) != network.size())
    refuse("there are {} cluster numbers for {} genes; each of at least one gene needs one", clusters.size(),
           network.size());
  if (const auto [least, most] = std::ranges::minmax(clusters); least < 0 || most > network.size())
    refuse("cluster numbers run from {} to {}; they must be from 0 to {}, the number of genes", least, most,
           network.size());
  Runtime& runtime = context.runtime();
  const Stage stage(runtime, "scores");
  const Components components = find_components(network);
  return scores_of({runtime, network, components, options.steps, {clusters.begin(), clusters.end()}}, clusters);
}

}  // namespace coexkit
