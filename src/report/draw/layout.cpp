#include "report/draw/layout.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/fruchterman_reingold.hpp>

#include <numeric>
#include <ranges>

#include "core/arithmetic.hpp"
#include "formulas/random.hpp"
#include "stats/components.hpp"

namespace coexkit::report {
namespace {

using Piece = boost::compressed_sparse_row_graph<>;
using Link = std::pair<std::size_t, std::size_t>;

constexpr std::size_t kRounds = 120;
// A node is pushed by this many others in a round, and by other ones in the next.
constexpr std::size_t kMostPartners = 24;

// A square without walls, whose distances skip the guards against overflow that take most of a layout's time.
class Plane : public boost::rectangle_topology<> {
 public:
  explicit Plane(double side) : rectangle_topology(0, 0, side, side) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): Boost picks these at compile time.
  static point bound(point at) { return at; }
  static double norm(point_difference delta) { return std::sqrt(dot(delta, delta) + 1e-18); }
  [[nodiscard]] double distance(point a, point b) const { return norm(difference(a, b)); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)
};

// Fruchterman and Reingold's forces, with an edge's natural length as the unit.
std::vector<Spot> settle(std::size_t nodes, std::span<const Link> links, formulas::Random random) {
  const Piece piece(boost::edges_are_unsorted_multi_pass, links.begin(), links.end(), nodes);
  const double side = std::sqrt(static_cast<double>(nodes));
  std::vector<Plane::point> places(nodes);
  for (Plane::point& place : places) {
    for (const int axis : {0, 1}) place[axis] = side * random.uniform();
  }
  const std::size_t partners = std::min(nodes - 1, kMostPartners);
  const auto pairs = [&](const Piece& /*piece*/, auto push) {
    for (std::size_t k = 0; k < partners; ++k) {
      const std::size_t shift = 1 + (partners == nodes - 1 ? k : random.below(nodes - 1));
      for (std::size_t a = 0; a < nodes; ++a) push(a + shift < nodes ? a + shift : a + shift - nodes, a);
    }
  };
  const double strength = static_cast<double>(nodes - 1) / static_cast<double>(partners);
  const auto repulsion = [=](auto, auto, double, double distance, const Piece&) { return strength / distance; };
  const auto attraction = [](auto, double, double distance, const Piece&) { return distance * distance; };
  const auto cooling = [side, left = kRounds]() mutable {
    const double share = static_cast<double>(left--) / kRounds;
    return side * share * share;
  };
  std::vector<Plane::point_difference> moves(nodes);
  boost::fruchterman_reingold_force_directed_layout(piece, places.data(), Plane(side), attraction, repulsion, pairs,
                                                    cooling, moves.data());
  std::vector<Spot> spots;
  for (const Plane::point& place : places) spots.push_back({place[0], place[1]});
  return spots;
}

// Turns the spots so that they are longest along the cell's longer side, and stretches them to fill it.
void fit(std::span<Spot> spots, const Box& cell) {
  constexpr double kMostDistortion = 1.5;
  Spot mean;
  for (const Spot spot : spots) mean = {mean.x + spot.x, mean.y + spot.y};
  double skew = 0;
  double excess = 0;
  for (Spot& spot : spots) {
    spot = {spot.x - mean.x / static_cast<double>(spots.size()),
            spot.y - mean.y / static_cast<double>(spots.size())};
    skew += 2 * spot.x * spot.y;
    excess += spot.x * spot.x - spot.y * spot.y;
  }
  const double angle = std::atan2(skew, excess) / 2;
  Extent across;
  Extent down;
  for (Spot& spot : spots) {
    spot = {spot.x * std::cos(angle) + spot.y * std::sin(angle),
            spot.y * std::cos(angle) - spot.x * std::sin(angle)};
    if (cell.height() > cell.width()) std::swap(spot.x, spot.y);
    across.include(spot.x);
    down.include(spot.y);
  }
  const double margin = std::min(20.0, 0.4 * std::min(cell.width(), cell.height()));
  const double wide = (cell.width() - margin) / (across.length() + 1e-9);
  const double tall = (cell.height() - margin) / (down.length() + 1e-9);
  for (Spot& spot : spots) {
    spot = {cell.centre().x + (spot.x - across.middle()) * std::min(wide, kMostDistortion * tall),
            cell.centre().y + (spot.y - down.middle()) * std::min(tall, kMostDistortion * wide)};
  }
}

// A squarified treemap: a cell for each piece, by falling size, in strips along the shorter side of what is left.
std::vector<Box> divide(Box rest, std::span<const Group> pieces) {
  Index waiting = 0;
  for (const Group& piece : pieces) waiting += std::ssize(piece);
  std::vector<Box> cells;
  while (!pieces.empty()) {
    const double length = std::min(rest.width(), rest.height());
    const double depth = std::max(rest.width(), rest.height());
    const auto worst_shape = [&](Index nodes, std::size_t last) {
      const double thickness = depth * fraction(nodes, waiting);
      return std::max(length * fraction(std::ssize(pieces[0]), nodes) / thickness,
                      thickness / (length * fraction(std::ssize(pieces[last]), nodes)));
    };
    std::size_t count = 1;
    Index nodes = std::ssize(pieces[0]);
    while (count < pieces.size() &&
           worst_shape(nodes + std::ssize(pieces[count]), count) <= worst_shape(nodes, count - 1))
      nodes += std::ssize(pieces[count++]);

    const bool is_column = rest.width() >= rest.height();
    double& edge = is_column ? rest.left : rest.top;
    const double before = std::exchange(edge, edge + depth * fraction(nodes, waiting));
    double along = is_column ? rest.top : rest.left;
    for (const Group& piece : pieces.first(count)) {
      const double start = std::exchange(along, along + length * fraction(std::ssize(piece), nodes));
      cells.push_back(is_column ? Box{before, start, edge, along} : Box{start, before, along, edge});
    }
    waiting -= nodes;
    pieces = pieces.subspan(count);
  }
  return cells;
}

std::vector<Group> pieces_of(Index nodes, std::span<const Edge> edges) {
  Network network(nodes);
  for (const Edge& edge : edges) network.link(edge.source, edge.target);
  Components components = find_components(network);
  std::vector<Group> pieces = std::move(components.members);
  for (Index node = 0; node < nodes; ++node) {
    if (components.degrees[node] == 0) pieces.push_back({node});
  }
  std::ranges::stable_sort(pieces, std::greater(), &Group::size);
  return pieces;
}

}  // namespace

std::vector<Spot> lay_out(Index nodes, std::span<const Edge> edges, const Box& box, std::uint64_t seed) {
  const std::vector<Group> pieces = pieces_of(nodes, edges);
  const std::vector<Index> piece_of = label_groups(pieces, nodes);
  std::vector<std::size_t> place(nodes);
  for (const Group& piece : pieces) {
    for (const auto [k, node] : std::views::enumerate(piece)) place[node] = k;
  }
  std::vector<std::vector<Link>> links(pieces.size());
  for (const Edge& edge : edges)
    links[piece_of[edge.source] - 1].emplace_back(place[edge.source], place[edge.target]);

  std::vector<Spot> spots(nodes);
  for (const auto [k, cell] : std::views::enumerate(divide(box, pieces))) {
    std::vector<Spot> own(1);
    if (!links[k].empty())
      own = settle(pieces[k].size(), links[k], formulas::Random(seed, formulas::Stream::drawn_layout, k));
    fit(own, cell);
    for (const auto [node, spot] : std::views::zip(pieces[k], own)) spots[node] = spot;
  }
  return spots;
}

}  // namespace coexkit::report
