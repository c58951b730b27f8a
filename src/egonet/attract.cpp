#include "egonet/attract.hpp"

#include <algorithm>
#include <memory>

#include "core/lists.hpp"
#include "permute/engine.hpp"
#include "permute/gene_data.hpp"
#include "permute/plan.hpp"
#include "stats/mean_test.hpp"

namespace coexkit {
namespace {

template <class Value>
formulas::GroupMoments moments_of(Index count, const Value& value) {
  double sum = 0;
  for (Index k = 0; k < count; ++k) sum += value(k);
  const double mean = sum / static_cast<double>(count);
  double squares = 0;
  for (Index k = 0; k < count; ++k) squares += (value(k) - mean) * (value(k) - mean);
  return {count, mean, squares};
}

// The sets' tests, on one backend.
class SetTests {
 public:
  SetTests(const Workers& workers, Backend& backend, MatrixView<double> values, const Design& design,
           const std::vector<std::vector<Index>>& sets)
      : workers_(workers),
        backend_(backend),
        sets_(sets),
        request_(t_request(design, Variance::pooled, Side::both)),
        panels_(upload_panels(workers, backend, values, design)) {}

  /// Calls `use(relabelling, set, test)`, on any thread.
  template <class Use>
  void run(const Relabellings& batch, const Use& use) const {
    // With two groups, the F of a one-way ANOVA is the square of the pooled t. It is infinite with no variance.
    constexpr double kLeastF = 1e-12;
    constexpr double kMostF = 1e30;
    Matrix<double> scores = backend_.download(backend_.t_statistics(panels_, batch, request_).t);
    workers_.for_rows(scores.rows(), 8 * scores.cols(), [&](Index row) {
      const std::span<double> genes = scores.row(row);
      for (double& t : genes) t = formulas::log2(formulas::lesser(formulas::greater(t * t, kLeastF), kMostF));
      const formulas::GroupMoments all = moments_of(scores.cols(), [&](Index gene) { return genes[gene]; });
      for (Index k = 0; const std::vector<Index>& set : sets_) {
        const formulas::GroupMoments own =
            moments_of(std::ssize(set), [&](Index member) { return genes[set[member]]; });
        use(row, k++, MeanDifference::of(own, all, Variance::unequal));
      }
    });
  }

  [[nodiscard]] Evaluated evaluate(const Relabellings& batch) const {
    Matrix<double> statistics(batch.size(), std::ssize(sets_));
    run(batch, [&](Index row, Index set, const MeanDifference& test) { statistics(row, set) = test.t; });
    return {backend_.upload(std::move(statistics))};
  }

 private:
  const Workers& workers_;
  Backend& backend_;
  const std::vector<std::vector<Index>>& sets_;
  TRequest request_;
  GenePanels panels_;
};

}  // namespace

std::vector<AttractTest> attract(Context& context, MatrixView<double> values, const Design& design,
                                 std::span<const UsedSet> sets, const EgonetOptions& options) {
  Runtime& runtime = context.runtime();
  const Stage stage(runtime, "attract");
  std::vector<std::vector<Index>> members;
  for (const UsedSet& set : sets) members.push_back(set.genes);
  const Matrix<double> genes =
      unit_rows(runtime.workers(), values, keep_used(members | std::views::join, values.rows()));

  const Index tests = std::ssize(sets);
  const Problem problem{.plan = plan_relabellings(design, options.seed),
                        .workload = {Task::gene_tests,
                                     genes.rows(),
                                     genes.cols(),
                                     {tests, bytes_of<double>(genes.rows() + tests),
                                      static_cast<double>(genes.rows() * genes.cols())}},
                        .statistic = "attract",
                        .data = {},
                        .bind = [&](const Workers& team, Backend& backend) -> Evaluator {
                          return [bound = std::make_shared<SetTests>(team, backend, genes.view(), design, members)](
                                     const Relabellings& batch) { return bound->evaluate(batch); };
                        }};
  // Only p and q are used, so any level that can be reached will do.
  const PermuteResult run =
      run_permutations(context, problem, {options.attract_permutations, options.seed, Correction::bh, 0.5}, {});

  std::vector<AttractTest> results(tests);
  Backend& backend = runtime.backend_for(problem.workload);
  SetTests(runtime.workers(), backend, genes.view(), design, members)
      .run(backend.relabel(problem.plan, {0, 1}), [&](Index /*row*/, Index set, const MeanDifference& test) {
        results[set] = {test.t, test.two_sided_p(), run.tests[set].raw.p, run.tests[set].q};
      });
  return results;
}

}  // namespace coexkit
