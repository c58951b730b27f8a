#pragma once

#include <coexkit/permute.hpp>

#include "permute/problem.hpp"

namespace coexkit {

inline constexpr Index kMostPermutations = 1'000'000'000;

/// @throws InvalidArgument as run_permutations() would for these options and this design.
void check_permutations(RelabelPlan plan, const PermuteOptions& options);

/// permute(), for a statistic that has been made a Problem.
PermuteResult run_permutations(Context& context, Problem problem, const PermuteOptions& options,
                               const Execution& execution);

}  // namespace coexkit
