#include "permute/tally.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "core/refuse.hpp"

namespace coexkit {
namespace {

void check_same_run(const Tally& ours, const Tally& theirs) {
  const auto [own, other] = std::ranges::mismatch(ours.identity, theirs.identity);
  if (own != ours.identity.end() && other != theirs.identity.end() && own->name == other->name) {
    refuse("it is of another run, with other {} ({} there, {} here)", own->name, other->value, own->value);
  }
  if (ours.identity != theirs.identity || ours.stop_after != theirs.stop_after)
    refuse("it is of another kind of run");
  const auto is_same = [](double a, double b) {
    return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b) || (std::isnan(a) && std::isnan(b));
  };
  if (!std::ranges::equal(ours.observed, theirs.observed, is_same)) {
    refuse("it has other observed values, so the statistic has changed");
  }
}

void check_disjoint(const Tally& ours, const Tally& theirs) {
  for (const Stretch& other : theirs.finished) {
    for (const Stretch& own : ours.finished) {
      const IndexRange both = own.range().overlap(other.range());
      if (both.size() > 0) refuse("it repeats relabellings {}", describe({&both, 1}));
    }
  }
}

void add_stretches(std::vector<Stretch>& finished, const std::vector<Stretch>& more) {
  finished.append_range(more);
  std::ranges::sort(finished, {}, &Stretch::first);
  std::vector<Stretch> joined;
  for (Stretch& next : finished) {
    if (joined.empty() || joined.back().range().end < next.first) {
      joined.push_back(std::move(next));
    } else {
      joined.back().draws.append_range(next.draws);
    }
  }
  finished = std::move(joined);
}

}  // namespace

Tally empty_tally(std::vector<Trait> identity, Index stop_after, std::vector<double> observed) {
  const std::size_t tests = observed.size();
  return {.identity = std::move(identity),
          .stop_after = stop_after,
          .observed = std::move(observed),
          .finished = {},
          .reached = std::vector<Index>(tests),
          .reached_step_down = std::vector<Index>(tests),
          .first_reached = std::vector<std::vector<Index>>(stop_after > 0 ? tests : 0)};
}

std::vector<Index32> family_order(std::span<const double> observed) {
  std::vector<Index32> order;
  for (Index32 test = 0; test < std::ssize(observed); ++test) {
    if (!std::isnan(observed[test])) order.push_back(test);
  }
  std::ranges::stable_sort(order, std::greater(), [&](Index32 test) { return observed[test]; });
  return order;
}

Index Tally::count() const {
  Index total = 0;
  for (const Stretch& stretch : finished) total += stretch.range().size();
  return total;
}

void merge(Tally& tally, const Tally& other) {
  check_tally(other);
  check_same_run(tally, other);
  check_disjoint(tally, other);
  add_stretches(tally.finished, other.finished);
  tally.planned = std::max(tally.planned, other.planned);
  std::ranges::transform(tally.reached, other.reached, tally.reached.begin(), std::plus());
  std::ranges::transform(tally.reached_step_down, other.reached_step_down, tally.reached_step_down.begin(),
                         std::plus());
  for (std::size_t test = 0; test < tally.first_reached.size(); ++test) {
    std::vector<Index>& first = tally.first_reached[test];
    const auto added =
        first.insert(first.end(), other.first_reached[test].begin(), other.first_reached[test].end());
    std::ranges::inplace_merge(first, added);
    first.resize(std::min(std::ssize(first), tally.stop_after));
  }
}

std::vector<IndexRange> missing_ranges(const Tally& tally) {
  const Index count = last_needed(tally);
  std::vector<IndexRange> missing;
  Index next = 1;
  const auto skip_to = [&](Index end) {
    if (end = std::min(end, count + 1); next < end) missing.push_back({next, end});
  };
  for (const Stretch& stretch : tally.finished) {
    skip_to(stretch.first);
    next = stretch.range().end;
  }
  skip_to(count + 1);
  return missing;
}

Index last_needed(const Tally& tally) {
  if (tally.stop_after == 0) return tally.planned;
  Index last = 0;
  for (std::size_t test = 0; test < tally.observed.size(); ++test) {
    if (std::isnan(tally.observed[test])) continue;
    if (tally.reached[test] < tally.stop_after) return tally.planned;
    last = std::max(last, tally.first_reached[test].back());
  }
  return last;
}

void check_tally(const Tally& tally) {
  constexpr Index kFarBeyondAnyRun = Index{1} << 60;
  const auto require = [](bool holds) {
    if (!holds) refuse("its counts contradict each other");
  };
  const std::size_t tests = tally.observed.size();
  require(tally.planned >= 0 && tally.planned < kFarBeyondAnyRun);
  require(tally.stop_after >= 0 && tally.reached.size() == tests && tally.reached_step_down.size() == tests &&
          tally.first_reached.size() == (tally.stop_after > 0 ? tests : 0));
  Index end = 0;
  const Index finished = tally.count();
  for (const Stretch& stretch : tally.finished) {
    require(stretch.first > end && stretch.first <= tally.planned - std::ssize(stretch.draws) + 1 &&
            !stretch.draws.empty());
    end = stretch.range().end;
  }
  for (std::size_t test = 0; test < tests; ++test) {
    const Index reached = tally.reached[test];
    require(0 <= reached && reached <= tally.reached_step_down[test] && tally.reached_step_down[test] <= finished);
    if (tally.stop_after == 0) continue;
    const std::vector<Index>& first = tally.first_reached[test];
    require(std::ssize(first) == std::min(reached, tally.stop_after) &&
            std::ranges::adjacent_find(first, std::greater_equal()) == first.end() &&
            (first.empty() || (first.front() > 0 && first.back() < end)));
  }
}

std::string describe(std::span<const IndexRange> ranges) {
  constexpr std::size_t kShown = 8;
  std::string text;
  for (const IndexRange& range : ranges.first(std::min(ranges.size(), kShown))) {
    text += fmt::format("{}{} to {}", text.empty() ? "" : ", ", range.begin, range.end - 1);
  }
  return ranges.size() > kShown ? text + ", ..." : text;
}

}  // namespace coexkit
