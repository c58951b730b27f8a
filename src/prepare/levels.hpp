#pragma once

#include <string>
#include <vector>

#include "core/lists.hpp"

namespace coexkit {

/// The different values of some cells, in name order. An empty cell has none.
inline std::vector<std::string> levels_in(std::vector<std::string> cells) {
  std::erase(cells, "");
  sort_and_deduplicate(cells);
  return cells;
}

}  // namespace coexkit
