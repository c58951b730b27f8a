#pragma once

#include <optional>

#include <coexkit/stratify.hpp>

#include "stratify/points.hpp"

namespace coexkit {

/// Patients as points, in centred blocks of coordinates that are already weighted.
struct Blocks {
  Matrix<double> molecular;
  Matrix<double> clinical{};   ///< It may have no columns.
  bool has_one_split = false;  ///< One direction dominates the molecular block.
};

/// Numbers groups from 1 by falling size and then by first patient, and notes the smallest.
Cut cut_of(std::span<const Index> labels, Index groups);

/// Cuts Ward's tree at each number of groups, polishes the cuts by k-means, scores them and chooses one.
Cuts cut_patients(Context& context, const Blocks& blocks, std::optional<Index> groups);

}  // namespace coexkit
