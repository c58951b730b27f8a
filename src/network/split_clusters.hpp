#pragma once

#include <span>
#include <vector>

#include <coexkit/modules.hpp>

#include "runtime/runtime.hpp"
#include "stats/components.hpp"

namespace coexkit {

struct SplitClusters {
  std::vector<Index> labels;  ///< Each gene's module, or 0.
  std::vector<Module> modules;
};

/// Splits each cluster by connected component, and keeps the pieces that are large and tight enough.
/// A fixed number of clusters joins unrelated modules, collects leftovers and cuts tight modules; this undoes each.
SplitClusters split_clusters(Runtime& runtime, std::span<const Index> clusters, const Components& components,
                             const CorrelationNetwork& network, bool absolute);

}  // namespace coexkit
