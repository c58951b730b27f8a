#pragma once

#include <vector>

#include <coexkit/network.hpp>

#include "core/backend.hpp"
#include "core/workers.hpp"
#include "stats/components.hpp"

namespace coexkit {

/// @throws InvalidArgument if `steps` is negative.
void check_steps(int steps);

/// The genes of all components, one component after another: the order of rows in Neighbourhoods.
std::vector<Index> row_order(const Components& components);

/// Uploads the network among the components' genes, and finds who is within `steps` edges of whom.
Neighbourhoods find_neighbourhoods(Backend& backend, const Workers& workers, const Network& network,
                                   const Components& components, int steps);

}  // namespace coexkit
