#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <coexkit/storage.hpp>

#pragma GCC visibility push(default)
namespace coexkit {

/// Patients in named groups, such as stages.
struct Partition {
  std::string name;
  std::vector<std::string> levels;
  /// For each patient, the number of its level from 1, or 0 if it has none.
  std::vector<Index> labels;

  /// The level that a label stands for, or `none` for 0.
  [[nodiscard]] std::string_view level_or(Index label, std::string_view none) const {
    return label > 0 ? std::string_view(levels.at(label - 1)) : none;
  }
};

/// From a cell per patient; an empty one is no level. Levels are in name order.
/// @throws InvalidArgument if two levels differ only in case, or in a last full stop.
[[nodiscard]] Partition partition_of(std::string name, std::span<const std::string> cells);

/// The levels that just one patient has. They are often misspellings.
[[nodiscard]] std::vector<std::string> lone_levels(const Partition& partition);

/// A level for each combination that occurs. A patient that lacks one of its parts has none.
/// @param partitions  At least one, all of the same patients.
[[nodiscard]] Partition crossed(std::span<const Partition> partitions);

}  // namespace coexkit
#pragma GCC visibility pop
