#pragma once

#include <vector>

#include <coexkit/network.hpp>

#include "stats/groups.hpp"

#pragma GCC visibility push(default)
namespace coexkit {

/// The connected components of a network, without its isolated genes.
struct Components {
  /// Each in breadth-first order from its best-connected gene, so that related genes lie close.
  std::vector<Group> members;
  std::vector<Index> degrees;
  Index depth = 0;  ///< No gene is more edges than this from its component's first gene.
};

Components find_components(const Network& network);

}  // namespace coexkit
#pragma GCC visibility pop
