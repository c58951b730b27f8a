#include "stats/components.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "core/arithmetic.hpp"

namespace coexkit {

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
