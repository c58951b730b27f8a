#include "egonet/ranking.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <queue>

#include "formulas/correlation.hpp"
#include "formulas/elementary.hpp"
#include "formulas/importance.hpp"
#include "formulas/ordered_sum.hpp"

namespace coexkit {

RankKey::RankKey(double value, Index gene)
    : bits_(std::uint64_t{~std::bit_cast<std::uint32_t>(static_cast<float>(value))} << 32 |
            static_cast<std::uint64_t>(gene)) {}

double least_evidence(const SearchOptions& options) { return options.gene_p ? -formulas::log(*options.gene_p) : 0; }

Index Ranking::degree(Index gene) const {
  Index count = 0;
  for_each_neighbour(gene, [&](Index32 /*other*/) { ++count; });
  return count;
}

// Is its component this large?
bool Ranking::reaches(Index32 gene, Index genes) const {
  std::vector found{gene};
  for (Index next = 0; next < std::ssize(found) && std::ssize(found) < genes; ++next) {
    for_each_neighbour(found[next], [&](Index32 other) {
      if (std::ssize(found) < genes && !std::ranges::contains(found, other)) found.push_back(other);
    });
  }
  return std::ssize(found) >= genes;
}

std::vector<Index32> Ranking::egos(const SearchOptions& options) const {
  std::vector<RankKey> keys;
  keys.reserve(network.size());
  for (Index gene = 0; gene < network.size(); ++gene) {
    if (has_edge(gene)) keys.emplace_back(importance[gene], gene);
  }
  const Index share = std::max<Index>(1, std::ssize(keys) / kGenesPerEgo);
  const Index wanted = std::min(share, options.max_egos.value_or(share));

  std::vector<Index32> chosen;
  for (std::priority_queue queue(std::greater<>{}, std::move(keys)); !queue.empty() && std::ssize(chosen) < wanted;
       queue.pop()) {
    const Index32 gene = queue.top().gene();
    if (degree(gene) >= 2 && reaches(gene, options.grow_to)) chosen.push_back(gene);
  }
  return chosen;
}

std::vector<NetworkGene> Ranking::genes() const {
  std::vector<NetworkGene> genes;
  std::vector<double> scores;
  for (Index gene = 0; gene < network.size(); ++gene) {
    if (!has_edge(gene)) continue;
    genes.push_back({gene, t[gene], formulas::exp(-evidence[gene]), degree(gene)});
    scores.push_back(importance[gene]);
  }
  if (genes.empty()) return genes;
  formulas::standardise_row(formulas::OneThread(), scores.data(), std::ssize(scores));
  for (std::size_t k = 0; k < genes.size(); ++k)
    genes[k].z = scores[k] * std::sqrt(static_cast<double>(genes.size() - 1));
  return genes;
}

std::vector<WeightedEdge> Ranking::edges() const {
  double most = 0;
  for (Index gene = 0; gene < network.size(); ++gene) most = std::max(most, has_edge(gene) ? evidence[gene] : 0);
  std::vector<WeightedEdge> edges;
  for (Index gene = 0; gene < network.size(); ++gene) {
    for (const Index other : network.neighbours_of(gene)) {
      const double weight = formulas::edge_weight(evidence[gene], evidence[other], least_evidence);
      if (other > gene && weight > 0)
        edges.push_back({{gene, other}, network.correlation(gene, other), weight / std::sqrt(2 * most)});
    }
  }
  return edges;
}

}  // namespace coexkit
