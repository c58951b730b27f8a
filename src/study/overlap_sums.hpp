#pragma once

#include <functional>
#include <span>
#include <vector>

#include <coexkit/network.hpp>

#include "runtime/runtime.hpp"
#include "stats/components.hpp"

namespace coexkit {

/// The overlap T summed over groups of genes, from which its sum between any two coarser groups follows.
/// So one pass over T serves clusters, modules and the heatmap. It refers to the components.
class OverlapSums {
 public:
  /// @param groups  For each gene, a number from 0.
  OverlapSums(Runtime& runtime, const Network& network, const Components& components, int steps,
              std::vector<Index> groups);

  /// Calls `add(a, b, sum)` with sums of t(i, j), for genes i with label a and j with label b, so that each pair
  /// of genes counts once in all. Within a component, all the genes of a group must have the same label.
  void for_each_part(std::span<const Index> labels, const std::function<void(Index, Index, double)>& add) const;

  /// The sum of t(i, j) over ordered pairs of different genes, for each two labels up to `last`.
  [[nodiscard]] Matrix<double> totals(std::span<const Index> labels, Index last) const;

 private:
  const Components& components_;
  std::vector<Index> groups_;
  Matrix<double> sums_;
};

}  // namespace coexkit
