#pragma once

#include <vector>

#include <coexkit/ward.hpp>

#include "runtime/runtime.hpp"
#include "stats/components.hpp"

namespace coexkit {

/// The distances among some of a tree's genes, copied before Ward's method overwrites them.
struct DistanceSample {
  Index most_genes = 0;       ///< To be set by the caller. A larger tree is sampled evenly.
  std::vector<Index> leaves;  ///< One for each row of `distances`.
  SymmetricMatrix<double> distances;
};

/// gtom_tree(), for a caller that already has the network's components.
GeneTree gtom_tree(Runtime& runtime, const Network& network, Components components, const GtomTreeOptions& options,
                   DistanceSample* sample = nullptr);

/// The cluster of each of `genes` genes; 0 outside the tree.
std::vector<Index> cut_gene_tree(const GeneTree& tree, Index genes, Index clusters);

}  // namespace coexkit
