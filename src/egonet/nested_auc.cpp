#include "egonet/nested_auc.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "egonet/search.hpp"
#include "formulas/svm.hpp"
#include "formulas/t_test.hpp"
#include "permute/gene_data.hpp"
#include "permute/plan.hpp"
#include "permute/svm_jobs.hpp"
#include "prepare/rows.hpp"

namespace coexkit {
namespace {

// One fold, and the samples that are left to train on.
class Split {
 public:
  Split(Runtime& runtime, MatrixView<double> values, const Design& design, std::span<const Index> folds, Index fold)
      : runtime_(runtime), values_(values), labels_(design.labels) {
    for (Index s = 0; s < values.cols(); ++s) (folds[s] == fold ? held_out_ : training_).push_back(s);
    design_ = {picked(labels_, training_), design.paired ? picked(design.strata, training_) : std::vector<Index>(),
               design.paired};
  }

  // Given folds can be as uneven as this.
  [[nodiscard]] bool can_be_scored() const {
    constexpr Index kFewestToTrain = 3;
    return std::ranges::all_of(std::array{kGroupA, kGroupB}, [&](Label group) {
      const Index trained = std::ranges::count(design_.labels, group);
      return trained >= kFewestToTrain && trained < std::ranges::count(labels_, group);
    });
  }

  [[nodiscard]] double auc(std::span<const GenePair> pairs, const EgonetOptions& options) const {
    const Workers& workers = runtime_.workers();
    const GeneNetwork network(workers, submatrix(workers, values_, all_indices(values_.rows()), training_).view(),
                              pairs, options.search.cutoff);
    if (network.size() == 0) return 0.5;
    Backend& backend = runtime_.backend_for(EgoSearch::workload(network, options.search, options.folds.count));
    const RelabelPlan plan = plan_relabellings(design_, options.seed, Folds{options.folds.count});
    const Searched searched =
        EgoSearch(workers, backend, network, design_, options.search).run(backend.relabel(plan, {0, 1}));
    const std::vector<GrownModule>& modules = searched.modules.front();
    return modules.empty() ? 0.5 : auc_of(decide(backend, picked(network.rows(), modules.front().genes)).row(0));
  }

 private:
  // Trains on one side and decides the other, as the only fold of a cross-validation.
  [[nodiscard]] Matrix<float> decide(Backend& backend, std::span<const Index> genes) const {
    constexpr Label kHeldOut = 0;
    constexpr Label kTrained = 1;
    std::vector<Label> sides(labels_.size(), kTrained);
    for (const Index s : held_out_) sides[s] = kHeldOut;
    Matrix<double> z = submatrix(runtime_.workers(), values_, genes, all_indices(values_.cols()));
    for (Index gene = 0; gene < z.rows(); ++gene) {
      const auto [size, mean, squares] = formulas::group_moments(&z(gene, 0), 1, sides.data(), z.cols(), kTrained);
      for (double& value : z.row(gene)) value = (value - mean) / std::sqrt(squares / static_cast<double>(size - 1));
    }
    const Relabellings batch{upload_list(backend, labels_),
                             upload_list(backend, std::vector<Index32>(sides.begin(), sides.end())), 1};
    SvmJobs jobs;
    jobs.add(0, all_indices(z.rows()));
    return backend.score_svm(upload_scaled(backend, z, 1), batch, {jobs.jobs, jobs.genes, true}).decisions;
  }

  [[nodiscard]] double auc_of(std::span<const float> decisions) const {
    Index credit = 0;
    Index pairs = 0;
    for (const Index a : held_out_) {
      for (const Index b : held_out_) {
        if (labels_[a] != kGroupA || labels_[b] != kGroupB) continue;
        credit += formulas::pair_credit(decisions[a], decisions[b]);
        ++pairs;
      }
    }
    return fraction(credit, 2 * pairs);
  }

  Runtime& runtime_;
  MatrixView<double> values_;
  const std::vector<Label>& labels_;
  std::vector<Index> training_;
  std::vector<Index> held_out_;
  Design design_;
};

}  // namespace

double nested_auc(Runtime& runtime, MatrixView<double> values, std::span<const GenePair> pairs,
                  const Design& design, std::span<const Index> folds, const EgonetOptions& options) {
  constexpr Index kFewestPerGroup = 10;
  const Stage stage(runtime, "nested AUC");
  if (std::min(std::ranges::count(design.labels, kGroupA), std::ranges::count(design.labels, kGroupB)) <
      kFewestPerGroup)
    return kNan;
  double sum = 0;
  Index scored = 0;
  for (Index fold = 0, count = std::ranges::max(folds) + 1; fold < count; ++fold) {
    const Split split(runtime, values, design, folds, fold);
    if (!split.can_be_scored()) continue;
    sum += split.auc(pairs, options);
    ++scored;
    runtime.workers().report(fraction(fold + 1, count));
  }
  return scored > 0 ? sum / static_cast<double>(scored) : kNan;
}

}  // namespace coexkit
