#include <memory>

#include <coexkit/svm.hpp>

#include "core/lists.hpp"
#include "permute/gene_data.hpp"
#include "permute/plan.hpp"
#include "permute/statistics.hpp"

namespace coexkit {
namespace {

// Gene sets on a backend, which holds only the genes that they use.
class SetScorer {
 public:
  SetScorer(const Workers& workers, Backend& backend, const SvmScore& score, SetMembers members)
      : backend_(backend), measure_(score.measure) {
    z_scores_ =
        upload_z_scores(workers, backend, score.values, keep_used(std::span(members.rows), score.values.rows()));
    genes_.assign(members.rows.begin(), members.rows.end());
    ends_ = std::move(members.ends);
  }

  [[nodiscard]] SvmOutcomes score(const Relabellings& batch, bool keep_decisions) const {
    std::vector<SvmJob> jobs;
    for (Index32 row = 0; row < batch.size(); ++row) {
      for (Index32 begin = 0; const Index32 end : ends_) {
        jobs.push_back({begin, end - begin, row});
        begin = end;
      }
    }
    return backend_.score_svm(z_scores_, batch, {jobs, genes_, keep_decisions});
  }

  [[nodiscard]] Evaluated evaluate(const Relabellings& batch) const {
    Matrix<double> statistics(batch.size(), std::ssize(ends_));
    std::vector<std::int32_t> capped(batch.size());
    const SvmOutcomes outcomes = score(batch, false);
    for (Index k = 0; const SvmOutcome& outcome : outcomes.jobs) {
      capped[k / statistics.cols()] += outcome.capped;
      statistics.values()[k++] = measure_ == SvmMeasure::auc ? outcome.auc : -outcome.loss;
    }
    return {backend_.upload(std::move(statistics)), std::move(capped)};
  }

 private:
  Backend& backend_;
  SvmMeasure measure_;
  Buffer<float> z_scores_;
  std::vector<Index32> genes_;
  std::vector<Index32> ends_;
};

Workload workload_of(const SvmScore& score, const SetMembers& members) {
  const Index samples = score.values.cols();
  const Index sets = members.sets();
  const Permuting permuting{sets, bytes_of<double>(sets) + bytes_of<SvmJob>(sets) + bytes_of<SvmOutcome>(sets),
                            static_cast<double>(sets) * svm_multiply_adds(samples, score.folds.count)};
  return {Task::svm_fits, std::min(members.size(), score.values.rows()), samples, permuting};
}

}  // namespace

Problem problem_of(const Workers& workers, const Design& design, const SvmScore& statistic, std::uint64_t seed) {
  check_svm_design(design, statistic.values.cols());
  const SetMembers members(statistic.sets, statistic.values.rows(), 1);
  return {.plan = plan_relabellings(design, seed, statistic.folds),
          .workload = workload_of(statistic, members),
          .statistic = statistic.measure == SvmMeasure::auc ? "SVM AUC" : "SVM loss",
          .data = members.digest_with(workers, statistic.values),
          .ignores_mirroring = true,
          .bind = [&statistic, members](const Workers& team, Backend& backend) -> Evaluator {
            return [scorer = std::make_shared<SetScorer>(team, backend, statistic, members)](
                       const Relabellings& batch) { return scorer->evaluate(batch); };
          }};
}

CrossValidation cross_validate(Context& context, const Design& design, const SvmScore& score, std::uint64_t seed) {
  Runtime& runtime = context.runtime();
  const Stage stage(runtime, "cross-validation");
  check_svm_design(design, score.values.cols());
  SetMembers members(score.sets, score.values.rows(), 1);
  const RelabelPlan plan = plan_relabellings(design, seed, score.folds);
  Backend& backend = runtime.backend_for(workload_of(score, members));
  Relabellings observed = backend.relabel(plan, {0, 1});
  SvmOutcomes outcomes = SetScorer(runtime.workers(), backend, score, std::move(members)).score(observed, true);
  CrossValidation result{{}, std::move(outcomes.jobs), std::move(outcomes.decisions)};
  result.folds.append_range(backend.download(std::move(observed.folds)).values());
  return result;
}

}  // namespace coexkit
