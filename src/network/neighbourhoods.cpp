#include "network/neighbourhoods.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/refuse.hpp"

namespace coexkit {
namespace {

Matrix<BitWord> reordered_edges(const Workers& workers, const Network& network, const std::vector<Index>& order) {
  std::vector<Index> row_of(network.size());
  for (Index row = 0; row < std::ssize(order); ++row) row_of[order[row]] = row;

  Matrix<BitWord> edges(std::ssize(order), words_per_row(std::ssize(order)));
  workers.for_rows(edges.rows(), network.bits().cols(), [&](Index row) {
    std::ranges::fill(edges.row(row), BitWord{0});
    network.for_each_neighbour(order[row], [&](Index gene) {
      const auto col = static_cast<BitWord>(row_of[gene]);
      edges.row(row)[col / kWordBits] |= BitWord{1} << (col % kWordBits);
    });
  });
  return edges;
}

}  // namespace

void check_steps(int steps) { check_at_least("--steps", steps, 0); }

std::vector<Index> row_order(const Components& components) {
  std::vector<Index> order;
  for (const Group& members : components.members) order.append_range(members);
  return order;
}

Neighbourhoods find_neighbourhoods(Backend& backend, const Workers& workers, const Network& network,
                                   const Components& components, int steps) {
  Neighbourhoods result;
  Index rows = 0;
  for (const Group& members : components.members) result.component_ends.push_back(rows += std::ssize(members));

  Matrix<BitWord> edges = reordered_edges(workers, network, row_order(components));
  // No path is longer than twice the depth, so further steps would change nothing.
  const Index useful_steps = std::min<Index>(steps, 2 * components.depth);
  if (useful_steps == 0) result.reach = backend.upload(Matrix<BitWord>(edges.rows(), edges.cols(), 0));
  if (useful_steps == 1) result.reach = backend.upload(Matrix<BitWord>(edges.view()));
  result.edges = backend.upload(std::move(edges));
  for (Index step = 2; step <= useful_steps; ++step) {
    result.reach = backend.boolean_product(result.edges, step == 2 ? result.edges : result.reach);
    workers.report(fraction(step, useful_steps));
  }
  return result;
}

}  // namespace coexkit
