#pragma once

#include <span>
#include <vector>

#include "runtime/runtime.hpp"
#include "stratify/cuts.hpp"

namespace coexkit {

/// Places patients by the leading eigenvectors of their similarity. The block's largest singular value is 1.
/// @throws InvalidArgument if the similarity is in too many pieces.
Blocks molecular_block(Runtime& runtime, const SymmetricMatrix<double>& similarity);

/// For each patient that has no level, the one that it is most similar to in sum; for the others, 0.
std::vector<Index> impute_levels(const Partition& partition, const SymmetricMatrix<double>& similarity);

/// Adds the partitions' indicators, and gives them a share `weight` of the whole.
/// @param imputed  For each partition, from impute_levels().
Blocks with_clinical_block(Runtime& runtime, const Blocks& molecular, std::span<const Partition> partitions,
                           std::span<const std::vector<Index>> imputed, double weight);

}  // namespace coexkit
