#include "stats/groups.hpp"

#include <algorithm>
#include <utility>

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

}  // namespace coexkit
