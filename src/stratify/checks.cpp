#include "stratify/checks.hpp"

#include <algorithm>

#include "core/backend.hpp"
#include "core/refuse.hpp"
#include "stats/groups.hpp"
#include "stratify/stability.hpp"

namespace coexkit {

void check(const LmqcmOptions& options) {
  check_range("--gamma", options.gamma, 0.0, 1.0);
  check_range("--lambda", options.lambda, 1.0, 1e6);
  check_range("--t", options.t, 0.0, 1e6);
  check_range("--beta", options.beta, 0.01, 1.0);
  check_at_least("--min-size", options.min_size, 2);
}

Index neighbours_of(const SimilarityOptions& options, Index patients) {
  return options.neighbours.value_or(std::clamp<Index>(patients / 3, 1, 20));
}

void check(const SimilarityOptions& options, Index patients) {
  if (patients < 3) refuse("there are {} patients, and a similarity needs at least 3", patients);
  check_range("--neighbours", neighbours_of(options, patients), 1, std::min(patients - 1, kMostNeighbours));
  check_range("--mu", options.mu, 0.1, 10.0);
  check_range("--rounds", options.rounds, 0, 1000);
}

void check(const StratifyOptions& options, Index patients) {
  check_range("--clinical-weight", options.clinical_weight, 0.0, 1.0);
  check_range("--groups", options.groups.value_or(2), 2, std::min(kMostComparedGroups, patients / 2));
  check_range("--stability", options.stability_runs, 0, 10'000);
  // Reruns that were refused would count as groups that do not hold.
  const Index rerun = patients_per_rerun(patients);
  if (const Index neighbours = options.fuse.similarity.neighbours.value_or(0);
      options.stability_runs > 0 && neighbours >= rerun) {
    refuse("--neighbours is {}; with --stability it must be under the {} patients of a rerun", neighbours, rerun);
  }
}

}  // namespace coexkit
