#include "permute/plan.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "core/lists.hpp"
#include "core/refuse.hpp"
#include "formulas/random.hpp"

namespace coexkit {
namespace {

// Numbers the keys of `count` items from 0, in order of first appearance.
template <class Key>
std::vector<Index32> numbered(Index count, const Key& key_of) {
  std::map<decltype(key_of(0)), Index32> numbers;
  std::vector<Index32> result(count);
  for (Index k = 0; k < count; ++k) result[k] = numbers.emplace(key_of(k), numbers.size()).first->second;
  return result;
}

std::vector<Index32> shuffled(Index count, std::uint64_t seed) {
  std::vector<Index32> order(count);
  std::ranges::iota(order, 0);
  formulas::Random(seed, formulas::Stream::dealing_order, 0).shuffle(order.data(), count);
  return order;
}

template <class Visit>
void for_each_stratum(const RelabelPlan& plan, const Visit& visit) {
  Index begin = 0;
  for (const Index end : plan.stratum_ends) {
    std::map<Label, Index> sizes;
    for (; begin < end; ++begin) ++sizes[plan.labels[plan.samples[begin]]];
    visit(sizes);
  }
}

void set_strata(RelabelPlan& plan, const std::vector<Index32>& strata) {
  plan.samples.resize(strata.size());
  std::ranges::iota(plan.samples, 0);
  std::ranges::stable_sort(plan.samples, {}, [&](Index32 sample) { return strata[sample]; });
  plan.stratum_ends.assign(std::ranges::max(strata) + 1, 0);
  for (const Index32 stratum : strata) ++plan.stratum_ends[stratum];
  std::partial_sum(plan.stratum_ends.begin(), plan.stratum_ends.end(), plan.stratum_ends.begin());
}

void check_pairs(const RelabelPlan& plan, std::string_view rule) {
  for_each_stratum(plan, [&](const std::map<Label, Index>& sizes) {
    if (sizes != std::map<Label, Index>{{kGroupA, 1}, {kGroupB, 1}}) refuse("{}", rule);
  });
}

void set_given_folds(RelabelPlan& plan, const std::vector<Index>& given) {
  const Index samples = std::ssize(plan.labels);
  if (std::ssize(given) != samples) refuse("there are {} folds for {} samples", given.size(), samples);
  std::vector<Index> names = given;
  sort_and_deduplicate(names);
  if (names.size() < 2) refuse("all {} samples are in one fold; cross-validation needs at least 2", samples);
  plan.fold_count = static_cast<int>(names.size());
  for (const Index fold : given) {
    plan.fixed_folds.push_back(static_cast<Index32>(std::ranges::lower_bound(names, fold) - names.begin()));
  }
  for (const Label group : {kGroupA, kGroupB}) {
    std::map<Index32, Index> sizes;
    for (Index s = 0; s < samples; ++s) {
      if (plan.labels[s] == group) ++sizes[plan.fixed_folds[s]];
    }
    if (sizes.size() != 1) continue;
    refuse(
        "all {} samples of group {} are in one fold, so that fold's training set has none; spread them over the "
        "folds",
        sizes.begin()->second, group == kGroupA ? 'A' : 'B');
  }
}

void set_dealt_folds(RelabelPlan& plan, int count, bool paired) {
  check_at_least("--fold-count", count, 2);
  const Index samples = std::ssize(plan.labels);
  const Index size_a = std::ranges::count(plan.labels, kGroupA);
  plan.fold_count = static_cast<int>(std::min<Index>({count, size_a, samples - size_a}));
  if (!paired) {
    plan.dealing_order = shuffled(samples, plan.seed);
    return;
  }
  plan.fixed_folds.resize(samples);
  Index32 dealt = 0;
  for (const Index pair : shuffled(size_a, plan.seed)) {
    plan.fixed_folds[plan.samples[2 * pair]] = plan.fixed_folds[plan.samples[2 * pair + 1]] =
        dealt++ % plan.fold_count;
  }
}

}  // namespace

GroupSizes check_two_groups(const Design& design, Index samples, Index fewest, std::string_view purpose) {
  const GroupSizes sizes{std::ranges::count(design.labels, kGroupA), std::ranges::count(design.labels, kGroupB)};
  if (std::ssize(design.labels) != samples)
    refuse("there are {} labels for {} samples", design.labels.size(), samples);
  if (sizes.a + sizes.b != samples) refuse("{} compares two groups, so each label must be 0 (A) or 1 (B)", purpose);
  if (std::min(sizes.a, sizes.b) < fewest) {
    refuse("{} needs {} samples in each group, but A has {} and B has {}", purpose, fewest, sizes.a, sizes.b);
  }
  return sizes;
}

RelabelPlan plan_relabellings(const Design& design, std::uint64_t seed, const std::optional<Folds>& folds) {
  const Index samples = std::ssize(design.labels);
  if (samples == 0) refuse("the design has no labels");
  if (!design.strata.empty() && std::ssize(design.strata) != samples) {
    refuse("there are {} strata for {} samples", design.strata.size(), samples);
  }
  const auto stratum_of = [&](Index sample) { return design.strata.empty() ? 0 : design.strata[sample]; };
  RelabelPlan plan{.labels = design.labels, .seed = seed};
  set_strata(plan, numbered(samples, stratum_of));
  if (design.paired) check_pairs(plan, "in a paired design, each stratum must be one sample of A and one of B");
  if (!folds) return plan;

  if (folds->given.empty()) {
    set_dealt_folds(plan, folds->count, design.paired);
    return plan;
  }
  set_given_folds(plan, folds->given);
  set_strata(plan,
             numbered(samples, [&](Index sample) { return std::pair(stratum_of(sample), folds->given[sample]); }));
  if (design.paired) check_pairs(plan, "the folds split a pair; both of its samples must be in one fold");
  return plan;
}

std::optional<Index> enumerate_if_few(RelabelPlan& plan, Index most) {
  std::vector<Index> arrangements;
  Index total = 1;
  // Counts stop just above `most`, before they can overflow.
  for_each_stratum(plan, [&](const std::map<Label, Index>& sizes) {
    Index count = 1;
    Index placed = 0;
    for (const auto& [label, size] : sizes) {
      for (Index k = 1; k <= size; ++k) count = std::min(most + 1, count * ++placed / k);
    }
    arrangements.push_back(count);
    total = std::min(most + 1, total * count);
  });
  if (total > most) return std::nullopt;
  plan.arrangements = std::move(arrangements);
  return total;
}

bool has_mirror_image(const RelabelPlan& plan) {
  bool balanced = true;
  for_each_stratum(plan, [&](const std::map<Label, Index>& sizes) {
    balanced = balanced && sizes.size() == 2 && sizes.begin()->second == sizes.rbegin()->second;
  });
  return balanced;
}

}  // namespace coexkit
