
#include <coexkit/survival.hpp>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "stats/timeline.hpp"

namespace coexkit {
namespace {

// Fenwick's tree: counts of ranks, whose sums take logarithmic time.
class RankCounts {
 public:
  explicit RankCounts(Index ranks) : sums_(ranks + 1) {}

  void add(Index rank) {
    for (Index k = rank + 1; k < std::ssize(sums_); k += k & -k) ++sums_[k];
  }

  [[nodiscard]] Index below(Index rank) const {
    Index count = 0;
    for (Index k = rank; k > 0; k &= k - 1) count += sums_[k];
    return count;
  }

 private:
  std::vector<Index> sums_;
};

}  // namespace

double concordance(std::span<const Outcome> outcomes, std::span<const double> risks) {
  check_length(outcomes, risks.size(), "the risk");
  std::vector<double> levels;
  std::ranges::copy_if(risks, std::back_inserter(levels), [](double risk) { return !std::isnan(risk); });
  sort_and_deduplicate(levels);
  const auto rank_of = [&](Index patient) {
    return std::ranges::lower_bound(levels, risks[patient]) - levels.begin();
  };

  RankCounts outlasting(std::ssize(levels));
  Index half_credits = 0;
  Index pairs = 0;
  for (const Moment& moment : timeline_of(outcomes, [&](Index patient) { return !std::isnan(risks[patient]); })) {
    for (const Index patient : moment.censored) outlasting.add(rank_of(patient));
    for (const Index patient : moment.events) {
      half_credits += outlasting.below(rank_of(patient)) + outlasting.below(rank_of(patient) + 1);
      pairs += outlasting.below(std::ssize(levels));
    }
    for (const Index patient : moment.events) outlasting.add(rank_of(patient));
  }
  return pairs > 0 ? fraction(half_credits, 2 * pairs) : kNan;
}

}  // namespace coexkit
