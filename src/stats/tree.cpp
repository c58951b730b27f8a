#include "stats/tree.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/refuse.hpp"
#include "stats/groups.hpp"

namespace coexkit {
namespace {

// The nodes of a tree as it is being joined.
class Forest {
 public:
  explicit Forest(Index leaves) : parents_(all_indices(leaves)) {}

  Index root_of(Index node) {
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }

  void join(Index left_root, Index right_root) {
    parents_[left_root] = parents_[right_root] = std::ssize(parents_);
    parents_.push_back(std::ssize(parents_));
  }

 private:
  std::vector<Index> parents_;
};

}  // namespace

Tree build_tree(Index leaves, std::vector<Join> joins) {
  std::ranges::stable_sort(joins, {}, &Join::squared_height);
  Tree tree{leaves, {}};
  Forest forest(leaves);
  const auto size_of = [&](Index node) { return node < leaves ? 1 : tree.merges[node - leaves].size; };
  for (const Join& join : joins) {
    const Index a = forest.root_of(join.first);
    const Index b = forest.root_of(join.second);
    forest.join(a, b);
    tree.merges.push_back(
        {std::min(a, b), std::max(a, b), std::sqrt(join.squared_height), size_of(a) + size_of(b)});
  }
  return tree;
}

std::vector<Index> cut_tree(const Tree& tree, Index clusters) {
  check_at_least("--clusters", clusters, 1);
  Forest forest(tree.leaves);
  for (Index k = 0; k < tree.leaves - clusters; ++k) forest.join(tree.merges.at(k).left, tree.merges[k].right);

  std::vector<Index> roots(tree.leaves);
  for (Index leaf = 0; leaf < tree.leaves; ++leaf) roots[leaf] = forest.root_of(leaf);
  return label_groups(groups_by_size(roots), tree.leaves);
}

}  // namespace coexkit
