#pragma once

#include <array>
#include <span>

#include "formulas/random.hpp"

// The standard library's distributions differ between implementations. These give the same bits everywhere.
namespace coexkit {

/// With mean 0 and variance 1.
double draw_normal(formulas::Random& random);

/// A draw is a long chain of dependent steps. These take one from each of several streams, so that the chains
/// overlap.
inline constexpr std::size_t kMostStreams = 16;
using Variates = std::array<double, kMostStreams>;

Variates draw_normals(std::span<formulas::Random> streams);
Variates draw_poissons(std::span<formulas::Random> streams, const Variates& means);

}  // namespace coexkit
