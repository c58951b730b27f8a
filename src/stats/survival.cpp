#include <coexkit/survival.hpp>

#include "core/lists.hpp"
#include "core/wording.hpp"
#include "stats/groups.hpp"
#include "stats/timeline.hpp"

namespace coexkit {
namespace {

constexpr double kFewestExpected = 5;

template <class Test>
void leave_out(SurvivalResult& result, std::string_view reason, const Test& test) {
  std::vector<Index>& labels = result.groups.labels;
  Index count = 0;
  for (Index i = 0; i < std::ssize(labels); ++i) count += test(i) && std::exchange(labels[i], 0) > 0 ? 1 : 0;
  if (count > 0) result.warnings.push_back(fmt::format("patients left out for {}: {}", reason, count));
}

void keep_complete(std::span<const Outcome> outcomes, const SurvivalOptions& options, SurvivalResult& result) {
  Partition& groups = result.groups;
  if (const Index unlabelled = std::ranges::count(groups.labels, 0); unlabelled > 0)
    result.warnings.push_back(fmt::format("patients left out for having no label: {}", unlabelled));
  leave_out(result, "having a negative time", [&](Index i) { return outcomes[i].time < 0; });
  leave_out(result, "having no time or no event status", [&](Index i) { return !outcomes[i].is_known(); });
  if (const auto& strata = options.strata) {
    check_labels(outcomes, *strata);
    leave_out(result, "having no " + strata->name, [&](Index i) { return strata->labels[i] == 0; });
  }
  for (const Covariate& covariate : options.covariates) {
    check_length(outcomes, covariate.values.size(), covariate.name);
    leave_out(result, "having no " + covariate.name, [&](Index i) { return !std::isfinite(covariate.values[i]); });
  }

  std::vector<Index> used = groups.labels;
  used.push_back(0);
  sort_and_deduplicate(used);
  for (Index& label : groups.labels) label = std::ranges::lower_bound(used, label) - used.begin();
  groups.levels.insert(groups.levels.begin(), "");
  groups.levels = picked(groups.levels, std::span(used).subspan(1));
  if (groups.levels.empty())
    refuse("none of the {} patients has a time, an event status and a value of {}", outcomes.size(), groups.name);
  if (std::ssize(groups.levels) > kMostComparedGroups) {
    refuse("{} has {} levels ({}), and at most {} can be compared; if it is a number, bin it or use --covariate",
           groups.name, groups.levels.size(), some_of(groups.levels), kMostComparedGroups);
  }
}

std::string reference_of(const SurvivalResult& result, const std::optional<std::string>& named) {
  const std::vector<std::string>& levels = result.groups.levels;
  // Against a group with no events, no ratio would be finite.
  const auto suitability = [](const SurvivalCurve& curve) { return std::pair(curve.events > 0, curve.patients); };
  if (!named) return levels[std::ranges::max_element(result.curves, {}, suitability) - result.curves.begin()];
  if (!std::ranges::contains(levels, *named))
    refuse("--reference is '{}', and no patient has that level; the nearest are {}", *named,
           nearest_to(*named, levels));
  return *named;
}

void add_warnings(SurvivalResult& result) {
  std::vector<std::string> scarce;
  std::vector<std::string> eventless;
  for (std::size_t g = 0; g < result.curves.size(); ++g) {
    if (result.log_rank.expected[g] < kFewestExpected) scarce.push_back(result.groups.levels[g]);
    if (result.curves[g].events == 0) eventless.push_back(result.groups.levels[g]);
  }
  warn_of(result.warnings, scarce, "groups that expect under 5 events, which makes the log-rank p rough");
  warn_of(result.warnings, lone_levels(result.groups), "groups of one patient, which may be misspelt");
  warn_of(result.warnings, eventless, "groups with no events");
  const auto warn_of_terms = [&](Estimate estimate, std::string_view what) {
    std::vector<std::string> names;
    for (const CoxTerm& term : result.cox.terms) {
      if (term.estimate == estimate) names.push_back(term.name);
    }
    warn_of(result.warnings, names, what);
  };
  warn_of_terms(Estimate::unbounded,
                fmt::format("terms with no finite hazard ratio against '{}'", result.reference));
  warn_of_terms(Estimate::collinear, "terms dropped for adding nothing to the others");
}

}  // namespace

SurvivalResult survival(std::span<const Outcome> outcomes, Partition groups, const SurvivalOptions& options) {
  check_labels(outcomes, groups);
  SurvivalResult result;
  result.groups = std::move(groups);
  keep_complete(outcomes, options, result);
  const auto& [name, levels, labels] = result.groups;

  std::vector<Outcome> kept(outcomes.begin(), outcomes.end());
  std::vector<std::vector<Outcome>> by_level(levels.size() + 1);
  for (std::size_t i = 0; i < kept.size(); ++i) {
    by_level[labels[i]].push_back(kept[i]);
    if (labels[i] == 0) kept[i].time = -1;
  }
  for (const auto& own : std::span(by_level).subspan(1)) result.curves.push_back(kaplan_meier(own));
  result.log_rank = log_rank(kept, result.groups, options.strata);

  result.reference = reference_of(result, options.reference);
  std::vector<Covariate> terms;
  for (Index level = 0; level < std::ssize(levels); ++level) {
    if (levels[level] == result.reference) continue;
    terms.push_back({levels[level], {}});
    for (const Index label : labels) terms.back().values.push_back(label == level + 1 ? 1 : 0);
  }
  terms.append_range(options.covariates);
  result.cox = cox(kept, terms);
  add_warnings(result);
  return result;
}

}  // namespace coexkit
