#pragma once

#include <string>
#include <utility>

#include "permute/plan.hpp"
#include "runtime/runtime.hpp"
#include "support/targets.hpp"

namespace coexkit::test {

/// A batch of relabellings, downloaded.
struct OnHost {
  Matrix<Label> labels;
  Matrix<Index32> folds;

  OnHost(Backend& backend, const RelabelPlan& plan, IndexRange range) {
    Relabellings batch = backend.relabel(plan, range);
    labels = backend.download(std::move(batch.labels));
    folds = backend.download(std::move(batch.folds));
  }

  [[nodiscard]] std::string word(Index row) const {
    std::string text;
    for (const Label label : labels.row(row)) text += static_cast<char>('A' + label);
    return text;
  }
};

class OnRelabellings : public OnEveryTarget {
 protected:
  /// Runs work that gives a list of numbers, and checks that the best instruction set gives the same bits.
  template <class Work>
  auto same_everywhere(const Work& work) {
    const auto on = [&](Context& chosen) { return work(chosen.runtime().backend_for({Task::gene_tests})); };
    auto found = on(context());
    EXPECT_EQ(found, on_the_best_cpu(on));
    return found;
  }

  OnHost on_host(const RelabelPlan& plan, IndexRange range) {
    return {context().runtime().backend_for({Task::gene_tests}), plan, range};
  }
};

}  // namespace coexkit::test
