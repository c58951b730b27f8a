#pragma once

#include <algorithm>
#include <map>
#include <ranges>
#include <span>
#include <vector>

#include <coexkit/survival.hpp>

#include "core/refuse.hpp"

namespace coexkit {

/// The patients whose follow-up ends at one time.
struct Moment {
  double time = 0;
  std::vector<Index> events{};
  std::vector<Index> censored{};
};

/// Latest first, so that those at risk only grow.
using Timeline = std::vector<Moment>;

/// Of the patients that have a known outcome and pass a test.
template <class Test>
Timeline timeline_of(std::span<const Outcome> outcomes, const Test& is_wanted) {
  std::map<double, Moment, std::greater<>> by_time;
  for (Index patient = 0; patient < std::ssize(outcomes); ++patient) {
    const Outcome outcome = outcomes[patient];
    if (!outcome.is_known() || !is_wanted(patient)) continue;
    Moment& moment = by_time.try_emplace(outcome.time, Moment{outcome.time}).first->second;
    (outcome.event ? moment.events : moment.censored).push_back(patient);
  }
  return {std::from_range, by_time | std::views::values | std::views::as_rvalue};
}

template <class Visit>
void for_each_patient(const Moment& moment, const Visit& visit) {
  std::ranges::for_each(moment.censored, visit);
  std::ranges::for_each(moment.events, visit);
}

/// @throws InvalidArgument unless a list has an item per outcome.
inline void check_length(std::span<const Outcome> outcomes, std::size_t length, std::string_view what) {
  if (length != outcomes.size())
    refuse("there are {} outcomes, and {} values of {}", outcomes.size(), length, what);
}

/// The same, and each label must be 0 or a level's.
inline void check_labels(std::span<const Outcome> outcomes, const Partition& partition) {
  check_length(outcomes, partition.labels.size(), partition.name);
  for (const Index label : partition.labels) {
    if (label < 0 || label > std::ssize(partition.levels))
      refuse("{} has the label {}, and {} levels", partition.name, label, partition.levels.size());
  }
}

}  // namespace coexkit
