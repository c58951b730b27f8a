#include <algorithm>
#include <atomic>

#include "cpu/cpu_backend.hpp"
#include "formulas/ordered_sum.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/score_svm.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once per instruction set.
#include <hwy/highway.h>

#include "cpu/smo-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {
namespace {

// Cross-validates one job after another, in memory that it keeps.
class Validator {
 public:
  Validator(const Workers& workers, const Buffer<float>& values, const Relabellings& batch)
      : values_(values),
        batch_(batch),
        dissimilarities_(batch.samples()),
        solver_(workers, dissimilarities_),
        decisions_(batch.samples()),
        of_b_(values.cols()) {}

  [[nodiscard]] std::span<const float> decisions() const { return decisions_; }

  SvmOutcome run(std::span<const Index32> genes, Index relabelling) {
    const Label* labels = batch_.labels.row(relabelling);
    dissimilarities_.measure(values_, genes);
    std::ranges::fill(decisions_, 0.0F);
    const std::int32_t capped =
        solver_.cross_validate(labels, batch_.folds.row(relabelling), batch_.fold_count, decisions_);
    return formulas::svm_outcome(formulas::OneThread(), labels, decisions_.data(), batch_.samples(), credit(labels),
                                 capped);
  }

 private:
  Index credit(const Label* labels) {
    // Padding earns no credit, and spares the inner loop a remainder.
    std::ranges::fill(of_b_, formulas::kFloatInfinity);
    Index size_b = 0;
    for (Index s = 0; s < batch_.samples(); ++s) {
      of_b_[size_b] = labels[s] == kGroupB ? decisions_[s] : formulas::kFloatInfinity;
      size_b += labels[s] == kGroupB ? 1 : 0;
    }
    Index total = 0;
    for (Index s = 0; s < batch_.samples(); ++s) {
      if (labels[s] != kGroupA) continue;
      Index32 own = 0;
      for (Index k = 0; k < round_up(size_b, kSvmPadding); ++k)
        own += formulas::pair_credit(decisions_[s], of_b_[k]);
      total += own;
    }
    return total;
  }

  const Buffer<float>& values_;
  const Relabellings& batch_;
  Dissimilarities dissimilarities_;
  Solver solver_;
  std::vector<float> decisions_;
  std::vector<float> of_b_;
};

SvmOutcomes validate_jobs(const Workers& workers, const Buffer<float>& values, const Relabellings& batch,
                          const SvmRequest& request) {
  const Index jobs = std::ssize(request.jobs);
  SvmOutcomes result{std::vector<SvmOutcome>(jobs),
                     Matrix<float>(request.keep_decisions ? jobs : 0, batch.samples())};
  std::atomic<Index> next = 0;
  workers.for_chunks(std::min<Index>(workers.threads(), jobs), 1, [&](Index /*begin*/, Index /*end*/) {
    Validator validator(workers, values, batch);
    for (Index k = next++; k < jobs; k = next++) {
      const SvmJob& job = request.jobs[k];
      result.jobs[k] = validator.run(request.genes.subspan(job.first_gene, job.genes), job.relabelling);
      if (request.keep_decisions) std::ranges::copy(validator.decisions(), result.decisions.row(k).begin());
    }
  });
  return result;
}

}  // namespace
}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coexkit::cpu {

HWY_EXPORT(validate_jobs);

SvmOutcomes CpuBackend::score_svm(const Buffer<float>& values, const Relabellings& batch,
                                  const SvmRequest& request) {
  return HWY_DYNAMIC_DISPATCH(validate_jobs)(workers_, values, batch, request);
}

}  // namespace coexkit::cpu
#endif
