#pragma once

#include "core/arithmetic.hpp"

namespace coexkit {

constexpr Index patients_per_rerun(Index patients) { return ceil_div(4 * patients, 5); }

/// Groups that reruns agree with less than this, by the mean adjusted Rand index, get a warning.
inline constexpr double kLeastTrustedStability = 0.6;

}  // namespace coexkit
