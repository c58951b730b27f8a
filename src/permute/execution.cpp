#include <algorithm>

#include <coexkit/execution.hpp>

#include "core/refuse.hpp"

namespace coexkit {

void run_locally(Context& context, RangeWork& work) {
  const std::unique_ptr<RangeCounter> counter = work.counter(context);
  while (const auto range = work.take(counter->appetite())) work.add(counter->count(*range));
}

IndexRange Shard::range_of(Index relabellings) const {
  constexpr Index kMostParts = 1'000'000;
  if (part < 1 || part > parts || parts > kMostParts) {
    refuse("--shard is {}/{}; it must be I/N, with I from 1 to N and N at most {}", part, parts, kMostParts);
  }
  if (after < 0 || after >= relabellings)
    refuse("--after is {}; it must be under the run's {} relabellings", after, relabellings);
  const auto start_of = [&](Index k) {
    return after + 1 + (relabellings - after) / parts * k + std::min(k, (relabellings - after) % parts);
  };
  return {start_of(part - 1), start_of(part)};
}

}  // namespace coexkit
