#pragma once

#include <array>
#include <optional>
#include <span>

#include "io/table.hpp"

// Which parts of a table are a network.
namespace coexkit::io {

/// Does a row near the top name both ends of an edge?
bool has_edge_header(const Table& table);

NetworkFormat likely_network_format(const Table& table);

struct EdgeColumns {
  std::array<std::size_t, 2> ends{0, 1};
  std::optional<std::size_t> score{};
  std::span<const Row> rows;  ///< One per edge.
  bool has_header = false;
};

/// @throws InvalidArgument if the table looks like an expression matrix.
EdgeColumns find_edge_columns(const Table& table);

}  // namespace coexkit::io
