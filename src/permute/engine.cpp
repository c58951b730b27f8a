#include "permute/engine.hpp"

#include <algorithm>
#include <cmath>

#include "core/digest.hpp"
#include "core/refuse.hpp"
#include "permute/ledger.hpp"
#include "permute/p_values.hpp"
#include "permute/plan.hpp"

namespace coexkit {
namespace {

// The tally's draws, their encoding when saved, and the maxima in their own order and sorted.
constexpr Index kBytesPerPermutation = 3 * sizeof(Draw) + 2 * sizeof(double);

// Gives the number of relabellings if all of them are to be run.
std::optional<Index> check_and_enumerate(RelabelPlan& plan, const PermuteOptions& options) {
  check_range("--permutations", options.permutations, 1, kMostPermutations);
  if (std::isnan(options.alpha) || options.alpha <= 0 || options.alpha >= 1) {
    refuse("--alpha is {}; it must be between 0 and 1", options.alpha);
  }
  if (options.stop_after) check_at_least("--stop-after", *options.stop_after, 1);
  if (options.stop_after && options.correction == Correction::step_down) {
    refuse("--stop-after cannot be used with the step-down correction; add --correction max-t or --correction bh");
  }
  const std::optional<Index> all = enumerate_if_few(plan, options.permutations);
  if (all == 1) {
    refuse(
        "no label can move: each of the {} strata or given folds holds one group only, so there is nothing to test",
        plan.stratum_ends.size());
  }
  if (const double least = fraction(1, options.permutations + 1); !all && least > options.alpha) {
    refuse("{} permutations give p = {:.3g} at best, which cannot reach --alpha {}; use at least {:.0f}",
           options.permutations, least, options.alpha, std::ceil(1 / options.alpha) - 1);
  }
  return all;
}

std::vector<Trait> identity_of(const Problem& problem, Index stop_after) {
  const RelabelPlan& plan = problem.plan;
  const std::string folds = digest(plan.dealing_order) + digest(plan.fixed_folds) + std::to_string(plan.fold_count);
  return {{"seed", std::to_string(plan.seed)},
          {"labels", digest(plan.labels)},
          {"strata or folds", digest(digest(plan.samples) + digest(plan.stratum_ends) + folds)},
          {"settings", problem.statistic},
          {"data", problem.data},
          {"relabellings", plan.arrangements.empty() ? "sampled" : "enumerated"},
          {"--stop-after", stop_after == 0 ? "off" : std::to_string(stop_after)}};
}

void add_warnings(PermuteResult& result, const Problem& problem, Index count, const PermuteOptions& options) {
  const auto warn = [&]<class... Args>(fmt::format_string<Args...> text, Args&&... args) {
    result.warnings.push_back(fmt::format(text, std::forward<Args>(args)...));
  };
  const Index undefined =
      std::ranges::count_if(result.tests, [](const TestResult& test) { return std::isnan(test.statistic); });
  const Index family = problem.tests() - undefined;
  const Index least_reached = problem.ignores_mirroring && has_mirror_image(problem.plan) ? 2 : 1;
  const double least = result.null.exact ? fraction(least_reached, count) : fraction(1, count + 1);
  if (least > options.alpha) {
    warn("the design has only {} relabellings, so p is {:.3g} at best and cannot reach {}", count, least,
         options.alpha);
  } else if (options.correction == Correction::bh && static_cast<double>(family) * least > options.alpha) {
    warn("with {} tests and {} relabellings, a lone true effect cannot reach q <= {}", family, count,
         options.alpha);
  }
  if (undefined > 0) warn("tests whose observed statistic is NaN, and which have no p-value: {}", undefined);
  if (result.null.undefined > 0)
    warn("permuted statistics that were NaN, and counted as extreme: {}", result.null.undefined);
  if (result.null.capped > 0)
    warn("SVM fits of permuted labels that stopped at the iteration cap: {}", result.null.capped);
}

}  // namespace

void check_permutations(RelabelPlan plan, const PermuteOptions& options) { check_and_enumerate(plan, options); }

PermuteResult run_permutations(Context& context, Problem problem, const PermuteOptions& options,
                               const Execution& execution) {
  Runtime& runtime = context.runtime();
  const Stage stage(runtime, "permutations");
  if (execution.batch) check_at_least("--batch", *execution.batch, 1);
  const std::optional<Index> all = check_and_enumerate(problem.plan, options);
  const Index count = all.value_or(options.permutations);
  const Index stop_after = all ? 0 : options.stop_after.value_or(0);
  const Index first_reached_bytes = bytes_of<Index>(problem.tests() * std::min(stop_after, count));
  const Reservation memory(runtime, count * kBytesPerPermutation + 3 * first_reached_bytes,
                           fmt::format("counting {} permutations", count));
  problem.workload.permuting.multiply_adds *= static_cast<double>(count);

  const Tally blank{.identity = identity_of(problem, stop_after), .stop_after = stop_after, .planned = count};
  const Tally tally = Ledger(runtime, problem, blank, execution).complete(context);
  PermuteResult result = results_of(runtime.workers(), tally, all.has_value(), options);
  add_warnings(result, problem, count, options);
  return result;
}

}  // namespace coexkit
