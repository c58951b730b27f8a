#include "stats/groups.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "core/arithmetic.hpp"

namespace coexkit {

void sort_groups(std::vector<Group>& groups) {
  std::ranges::sort(groups, {}, [](const Group& group) { return std::pair(-std::ssize(group), group.front()); });
}

std::vector<Index> label_groups(std::span<const Group> groups, Index count) {
  std::vector<Index> labels(count);
  Index label = 0;
  for (const Group& group : groups) {
    ++label;
    for (const Index item : group) labels[item] = label;
  }
  return labels;
}

std::vector<Index> sizes_of(std::span<const Index> labels, Index last) {
  std::vector<Index> sizes(last + 1);
  for (const Index label : labels) ++sizes[label];
  return sizes;
}

std::vector<Group> members_of(std::span<const Index> labels) {
  std::vector<Group> members(labels.empty() ? 1 : std::ranges::max(labels) + 1);
  for (Index item = 0; item < std::ssize(labels); ++item) members[labels[item]].push_back(item);
  return members;
}

std::vector<Group> groups_by_size(std::span<const Index> labels) {
  std::vector<Group> groups = members_of(labels);
  std::erase_if(groups, [](const Group& group) { return group.empty(); });
  sort_groups(groups);
  return groups;
}

Components find_components(const Network& network) {
  Components components{.members = {}, .degrees = network.degrees()};
  std::vector<Index> hubs_first = all_indices(network.size());
  std::ranges::stable_sort(hubs_first, std::greater(), [&](Index gene) { return components.degrees[gene]; });

  std::vector<BitWord> seen(network.bits().cols());
  std::vector<Index> distance(network.size());
  for (const Index hub : hubs_first) {
    const BitWord bit = BitWord{1} << (hub % kWordBits);
    if (components.degrees[hub] == 0 || (seen[hub / kWordBits] & bit) != 0) continue;
    seen[hub / kWordBits] |= bit;
    Group queue{hub};
    for (std::size_t head = 0; head < queue.size(); ++head) {
      const Index gene = queue[head];
      for (Index word = 0; word < std::ssize(seen); ++word) {
        BitWord fresh = network.bits()(gene, word) & ~seen[word];
        seen[word] |= fresh;
        for (; fresh != 0; fresh &= fresh - 1) {
          queue.push_back(word * kWordBits + std::countr_zero(fresh));
          distance[queue.back()] = distance[gene] + 1;
        }
      }
    }
    components.depth = std::max(components.depth, distance[queue.back()]);
    components.members.push_back(std::move(queue));
  }
  return components;
}

}  // namespace coexkit
