#include <fmt/format.h>

#include <algorithm>
#include <map>

#include <coexkit/partition.hpp>

#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "prepare/levels.hpp"

namespace coexkit {

Partition partition_of(std::string name, std::span<const std::string> cells) {
  Partition partition{std::move(name), levels_in({cells.begin(), cells.end()}), {}};
  const std::vector<std::string>& levels = partition.levels;
  std::map<std::string, std::string_view> spellings;
  for (const std::string& level : levels) {
    if (const auto [known, is_new] =
            spellings.emplace(lower_case(level.substr(0, level.find_last_not_of('.') + 1)), level);
        !is_new) {
      refuse(
          "column '{}' has both '{}' and '{}'; spell them alike, or tell them apart by more than case or a full "
          "stop",
          partition.name, known->second, level);
    }
  }
  for (const std::string& cell : cells)
    partition.labels.push_back(std::ranges::upper_bound(levels, cell) - levels.begin());
  return partition;
}

std::vector<std::string> lone_levels(const Partition& partition) {
  std::vector<std::string> lone;
  for (Index level = 0; level < std::ssize(partition.levels); ++level) {
    if (std::ranges::count(partition.labels, level + 1) == 1) lone.push_back(partition.levels[level]);
  }
  return lone;
}

Partition crossed(std::span<const Partition> partitions) {
  if (partitions.empty()) refuse("there is no partition to cross");
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> parts(partitions.front().labels.size());
  for (const Partition& partition : partitions) {
    if (partition.labels.size() != parts.size())
      refuse("the partitions to cross differ in their number of patients");
    names.push_back(partition.name);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (partition.labels[i] > 0) parts[i].push_back(partition.levels.at(partition.labels[i] - 1));
    }
  }
  std::vector<std::string> cells;
  for (const auto& own : parts)
    cells.push_back(own.size() == names.size() ? fmt::to_string(fmt::join(own, " & ")) : "");
  return partition_of(fmt::to_string(fmt::join(names, " & ")), cells);
}

}  // namespace coexkit
