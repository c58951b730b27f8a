#pragma once

#include <span>
#include <vector>

#include <coexkit/storage.hpp>

#pragma GCC visibility push(default)
namespace coexkit {

using Group = std::vector<Index>;

/// A column with more levels than this is probably a number or a name.
inline constexpr Index kMostComparedGroups = 100;

/// Sorts groups by falling size, then by first member. Each group's members must be rising.
void sort_groups(std::vector<Group>& groups);

/// For each of `count` items, the number of its group from 1, or 0 if it is in none.
std::vector<Index> label_groups(std::span<const Group> groups, Index count);

/// The number of items with each label, from 0 to `last`.
std::vector<Index> sizes_of(std::span<const Index> labels, Index last);

/// The items with each label, from 0 to the highest.
std::vector<Group> members_of(std::span<const Index> labels);

/// The items with each label that occurs, as sort_groups() orders them.
std::vector<Group> groups_by_size(std::span<const Index> labels);

}  // namespace coexkit
#pragma GCC visibility pop
