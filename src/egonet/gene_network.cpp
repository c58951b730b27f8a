#include "egonet/gene_network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/lists.hpp"
#include "core/name_index.hpp"
#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "formulas/correlation.hpp"
#include "formulas/ordered_sum.hpp"
#include "permute/gene_data.hpp"
#include "prepare/sample_table.hpp"

namespace coexkit {
namespace {

// Both ends of each pair, to change.
auto ends_of(std::vector<GenePair>& pairs) {
  return std::views::iota(0UZ, 2 * pairs.size()) | std::views::transform([&](std::size_t k) -> Index& {
           return k % 2 == 0 ? pairs[k / 2].first : pairs[k / 2].second;
         });
}

double correlation_of(const Matrix<double>& unit, GenePair pair) {
  return formulas::as_correlation(formulas::ordered_dot(&unit(pair.first, 0), &unit(pair.second, 0), unit.cols()));
}

}  // namespace

Background match_interactions(std::span<const std::string> genes, const Interactions& interactions) {
  const std::vector<Index> order = name_order(genes);
  const std::vector<std::string> sorted = picked(genes, order);
  const NameIndex index(sorted);
  std::vector<std::optional<Index>> places;
  places.reserve(interactions.genes.size());
  for (const std::string& name : interactions.genes) places.push_back(index.find(name));

  Background background{.matched = std::ssize(index.find_all(interactions.genes)), .rows = {}, .pairs = {}};
  if (background.matched == 0) {
    refuse(
        "the matrix's {} genes and the network's {} share no name: the matrix has {}, and the nearest in the "
        "network are {}. If the rows are probes or other identifiers, map them with --probes",
        genes.size(), places.size(), some_of(genes),
        nearest_to(genes.empty() ? "" : genes.front(), interactions.genes));
  }
  for (const auto [first, second] : interactions.pairs) {
    if (std::min(first, second) < 0 || std::max(first, second) >= std::ssize(places)) {
      refuse("an interaction links genes {} and {}, but they are numbered from 0 to {}", first, second,
             places.size() - 1);
    }
    const std::optional<Index> a = places[first];
    const std::optional<Index> b = places[second];
    if (a && b && a != b) background.pairs.push_back({std::min(*a, *b), std::max(*a, *b)});
  }
  if (background.pairs.empty()) {
    refuse(
        "{} of the matrix's {} genes are in the network, but none of its {} interactions links two of them; the "
        "network has {}",
        background.matched, genes.size(), interactions.pairs.size(), some_of(interactions.genes));
  }
  sort_and_deduplicate(background.pairs);
  background.rows = picked(order, keep_used(ends_of(background.pairs), std::ssize(genes)));
  return background;
}

GeneNetwork::GeneNetwork(const Workers& workers, MatrixView<double> values, std::span<const GenePair> pairs,
                         double cutoff)
    : cutoff_(cutoff), strengths_(pairs.size()) {
  const Matrix<double> all = unit_rows(workers, values, all_indices(values.rows()));
  workers.for_rows(std::ssize(pairs), all.cols(),
                   [&](Index k) { strengths_[k] = std::abs(correlation_of(all, pairs[k])); });
  std::vector<GenePair> edges;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    if (strengths_[k] > cutoff) edges.push_back(pairs[k]);
  }
  rows_ = keep_used(ends_of(edges), values.rows());
  unit_ = unit_rows(workers, values, rows_);
  link(edges);
}

void GeneNetwork::link(std::span<const GenePair> edges) {
  starts_.assign(size() + 1, 0);
  for (const auto [first, second] : edges) {
    ++starts_[first + 1];
    ++starts_[second + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  neighbours_.resize(2 * edges.size());
  std::vector<Index32> next = starts_;
  for (const auto [first, second] : edges) {
    neighbours_[next[first]++] = static_cast<Index32>(second);
    neighbours_[next[second]++] = static_cast<Index32>(first);
  }
}

double GeneNetwork::correlation(Index a, Index b) const { return correlation_of(unit_, {a, b}); }

void GeneNetwork::require_edges() const {
  if (size() > 0) return;
  std::vector<std::string> counts;
  for (int tenths = 9; tenths >= 0; --tenths) {
    const double lower = tenths / 10.0;
    const Index edges = std::ranges::count_if(strengths_, [&](double strength) { return strength > lower; });
    if (edges > 0) counts.push_back(fmt::format("{} at {}", edges, lower));
  }
  refuse("none of the {} interactions has |r| above --cutoff {}; lower cutoffs give these edges: {}",
         strengths_.size(), cutoff_, fmt::join(counts, ", "));
}

}  // namespace coexkit
