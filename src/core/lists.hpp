#pragma once

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include <coexkit/storage.hpp>

namespace coexkit {

/// A copy of the items at some places, in their order.
template <class Items, class Places>
auto picked(const Items& items, const Places& places) {
  std::vector<typename Items::value_type> chosen;
  chosen.reserve(places.size());
  for (const auto place : places) chosen.push_back(items[place]);
  return chosen;
}

template <class T>
void sort_and_deduplicate(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// Gives the numbers below `count` that occur among `numbers`, rising, and makes each of those a place among them.
template <std::ranges::view Numbers>
std::vector<Index> keep_used(Numbers numbers, Index count) {
  std::vector<Index> place(count);
  for (const Index number : numbers) place[number] = 1;
  std::vector<Index> used;
  for (Index number = 0; number < count; ++number) {
    if (std::exchange(place[number], std::ssize(used)) != 0) used.push_back(number);
  }
  for (Index& number : numbers) number = place[number];
  return used;
}

}  // namespace coexkit
