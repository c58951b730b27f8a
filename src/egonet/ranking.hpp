#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <coexkit/egonet.hpp>

#include "egonet/gene_network.hpp"

namespace coexkit {

/// The egos are the top 5% of the genes.
inline constexpr Index kGenesPerEgo = 20;

/// Orders genes by a falling value, rounded to float, and then by name. The lowest key is first.
class RankKey {
 public:
  /// @param value  Not negative.
  RankKey(double value, Index gene);

  [[nodiscard]] Index32 gene() const { return static_cast<Index32>(bits_); }
  auto operator<=>(const RankKey&) const = default;

 private:
  std::uint64_t bits_;
};

/// What an edge needs at both ends, for RankRequest.
double least_evidence(const SearchOptions& options);

/// The network as one relabelling makes it.
struct Ranking {
  const GeneNetwork& network;
  std::span<const double> t;
  std::span<const double> evidence;
  std::span<const double> importance;
  double least_evidence;

  /// Of a gene that has an edge.
  template <class Visit>
  void for_each_neighbour(Index gene, const Visit& visit) const {
    for (const Index32 other : network.neighbours_of(gene)) {
      if (evidence[other] > least_evidence) visit(other);
    }
  }

  [[nodiscard]] bool has_edge(Index gene) const { return importance[gene] > 0; }
  [[nodiscard]] Index degree(Index gene) const;

  /// Most important first.
  [[nodiscard]] std::vector<Index32> egos(const SearchOptions& options) const;

  /// The genes that have an edge, and their edges, numbered as in `network`.
  [[nodiscard]] std::vector<NetworkGene> genes() const;
  [[nodiscard]] std::vector<WeightedEdge> edges() const;

 private:
  [[nodiscard]] bool reaches(Index32 gene, Index genes) const;
};

}  // namespace coexkit
