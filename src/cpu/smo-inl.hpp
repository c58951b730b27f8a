// Included once per instruction set, so the guard toggles.
#if defined(COEXKIT_CPU_SMO_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef COEXKIT_CPU_SMO_INL
#undef COEXKIT_CPU_SMO_INL
#else
#define COEXKIT_CPU_SMO_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "core/workers.hpp"
#include "cpu/dissimilarities-inl.hpp"
#include "cpu/vectors-inl.hpp"
#include "formulas/ordered_sum.hpp"
#include "formulas/svm.hpp"

// The selection and residual loops of formulas/svm.hpp, in vectors.
HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {

/// Fits the folds of one job. A step is a chain of reductions that leaves the processor mostly waiting, so several
/// folds take their steps in turn and overlap.
class Solver {
 public:
  Solver(const Workers& workers, const Dissimilarities& dissimilarities)
      : workers_(workers),
        dissimilarities_(dissimilarities),
        samples_(dissimilarities.samples()),
        width_(round_up(samples_, kLanes<float>)),
        lists_(kFitsAtOnce * kListsPerFit, round_up(samples_, kSvmPadding) | kSvmPadding, 0.0F),
        fall_masks_(kFitsAtOnce, lists_.cols()),
        support_(samples_) {
    for (Index k = 0; k < kFitsAtOnce; ++k) {
      const auto list = [&](Index which) { return &lists_(k * kListsPerFit + which, 0); };
      fits_[k] = {list(0), list(1), list(2), list(3), &fall_masks_(k, 0)};
      for (Index s = 0; s < width_; ++s) fits_[k].set(s, {0, 0});
    }
  }

  /// Writes the decision values of held-out samples, and gives the number of fits that reached the cap.
  std::int32_t cross_validate(const Label* labels, const Index32* folds, int fold_count,
                              std::span<float> decisions) {
    std::int32_t capped = 0;
    for (Index32 first = 0; first < fold_count; first += kFitsAtOnce) {
      workers_.throw_if_cancelled();
      const std::span fits(fits_.data(), std::min(kFitsAtOnce, fold_count - first));
      for (Index32 fold = first; Fit& fit : fits) {
        start(fit, formulas::TrainingSet::of(formulas::OneThread(), labels, folds, samples_, fold++));
      }
      add_initial_weights();
      capped += solve(fits);
      for (const Fit& fit : fits) decide(fit, decisions);
    }
    return capped;
  }

  /// Of all fits so far.
  [[nodiscard]] Index steps_taken() const { return steps_taken_; }

 private:
  static constexpr Index32 kFitsAtOnce = 5;
  static constexpr Index kListsPerFit = 4;
  static constexpr hn::ScalableTag<float> kFloats{};
  static constexpr hn::ScalableTag<Index32> kIntegers{};

  struct WeightedRow {
    const float* apart;
    double weight;
  };

  struct Fit {
    float* residuals;
    float* rise_bars;  // 0, or infinity for a weight that cannot rise.
    float* weights;
    float* limits;
    Index32* fall_masks;  // The inverted sample number that ends a partner key, or 0 for a weight that cannot fall.
    formulas::TrainingSet training{};
    formulas::Drift drift{};
    Index32 rising = 0;
    Index32 partner_key = 0;
    float highest = 0;

    [[nodiscard]] HWY_INLINE formulas::Multiplier get(Index s) const { return {weights[s], limits[s]}; }

    // Without branches, which would be guessed wrong half the time.
    HWY_INLINE void set(Index s, formulas::Multiplier multiplier) const {
      const Index32 cannot_rise = -static_cast<Index32>(multiplier.room_to_rise() <= 0);
      const Index32 can_fall = -static_cast<Index32>(multiplier.room_to_fall() > 0);
      weights[s] = multiplier.weight;
      rise_bars[s] =
          formulas::same_bits<float>(cannot_rise & formulas::same_bits<Index32>(formulas::kFloatInfinity));
      fall_masks[s] = can_fall & ~static_cast<Index32>(s);
    }
  };

  HWY_INLINE void start(Fit& fit, const formulas::TrainingSet training) const {
    fit.training = training;
    fit.drift = formulas::Drift(samples_);
    const Fit lists = fit;
#pragma omp simd
    for (Index s = 0; s < samples_; ++s) {
      const float limit = training.limit(s);
      lists.limits[s] = limit;
      lists.residuals[s] = training.y(s);
      lists.set(s, {limit, limit});
    }
  }

  // For all fits at once, so that D is read once, and a whole cache line at a time.
  HWY_NOINLINE void add_initial_weights() const {
    constexpr Index kAcross = kSvmPadding / kLanes<float>;
    for (Index col = 0; col < samples_; col += kSvmPadding) {
      const auto each_sum = [&](const auto& action) HWY_ATTR {
        for (Index k = 0; k < kFitsAtOnce; ++k) {
          for (Index v = 0; v < kAcross; ++v) action(fits_[k], col + v * kLanes<float>, k * kAcross + v);
        }
      };
      std::array<Vector<float>, kFitsAtOnce * kAcross> sums;
      each_sum([&](const Fit& fit, Index s, Index k) HWY_ATTR { sums[k] = hn::Load(kFloats, fit.residuals + s); });
      for (Index row = 0; row < samples_; ++row) {
        const float* apart = dissimilarities_.row(row);
        each_sum([&](const Fit& fit, Index s, Index k) HWY_ATTR {
          sums[k] = hn::Add(sums[k], hn::Mul(hn::Set(kFloats, fit.weights[row]), hn::Load(kFloats, apart + s)));
        });
      }
      each_sum([&](const Fit& fit, Index s, Index k) HWY_ATTR { hn::Store(sums[k], kFloats, fit.residuals + s); });
    }
  }

  HWY_NOINLINE std::int32_t solve(std::span<Fit> fits) {
    std::array<Fit*, kFitsAtOnce> active{};
    std::array<float, kFitsAtOnce> amounts{};
    std::int32_t count = 0;
    for (Fit& fit : fits) {
      active[count++] = &fit;
      update_and_choose_rising(fit, 0, 0);
    }
    for (Index steps = 0;; ++steps) {
      for (Index k = 0; k < count; ++k) {
        if (active[k]->drift.is_too_large(active[k]->highest)) [[unlikely]]
          refresh(*active[k]);
        choose_partner(*active[k]);
      }
      for (Index k = count - 1; k >= 0; --k) {
        if (active[k]->partner_key <= 0) active[k] = active[--count];
      }
      if (count == 0 || steps == formulas::svm_step_cap(samples_)) return count;
      steps_taken_ += count;
      for (Index k = 0; k < count; ++k) amounts[k] = move_weight(*active[k]);
      for (Index k = 0; k < count; ++k) {
        update_and_choose_rising(*active[k], formulas::sample_of(active[k]->partner_key), amounts[k]);
      }
    }
  }

  // A product of two floats is exact in double, so it does not matter whether the processor fuses it.
  HWY_NOINLINE void refresh(Fit& fit) {
    constexpr hn::ScalableTag<double> kDoubles;
    constexpr hn::Rebind<float, decltype(kDoubles)> kNarrow;
    constexpr Index kAcross = kSvmPadding / kLanes<double>;
    Index count = 0;
    for (Index s = 0; s < samples_; ++s) {
      fit.residuals[s] = fit.training.y(s);
      support_[count] = {dissimilarities_.row(s), fit.weights[s]};
      count += fit.weights[s] != 0 ? 1 : 0;
    }
    for (Index col = 0; col < samples_; col += kSvmPadding) {
      const auto widened = [&](const float* list, Index v) HWY_ATTR {
        return hn::PromoteTo(kDoubles, hn::Load(kNarrow, list + col + v * kLanes<double>));
      };
      std::array<Vector<double>, kAcross> sums;
      for (Index v = 0; v < kAcross; ++v) sums[v] = widened(fit.residuals, v);
      for (const auto [apart, weight] : std::span(support_).first(count)) {
        for (Index v = 0; v < kAcross; ++v)
          sums[v] = hn::MulAdd(hn::Set(kDoubles, weight), widened(apart, v), sums[v]);
      }
      for (Index v = 0; v < kAcross; ++v)
        hn::Store(hn::DemoteTo(kNarrow, sums[v]), kNarrow, fit.residuals + col + v * kLanes<double>);
    }
    update_and_choose_rising(fit, 0, 0);
  }

  HWY_INLINE void choose_partner(Fit& fit) const {
    const float* to_rising = dissimilarities_.row(fit.rising);
    const auto bound = hn::Set(kFloats, fit.highest - formulas::kSvmTolerance);
    const auto sample_bits = hn::Set(kIntegers, formulas::kLastSvmSample);
    auto best = hn::Zero(kIntegers);
    for (Index s = 0; s < width_; s += kLanes<float>) {
      const auto excess = hn::Max(hn::Sub(bound, hn::Load(kFloats, fit.residuals + s)), hn::Zero(kFloats));
      const auto apart = hn::BitCast(kIntegers, hn::Load(kFloats, to_rising + s));
      const auto gain = hn::Sub(hn::BitCast(kIntegers, excess), hn::ShiftRight<1>(apart));
      best = hn::Max(best, hn::And(hn::Or(gain, sample_bits), hn::Load(kIntegers, fit.fall_masks + s)));
    }
    fit.partner_key = hn::GetLane(hn::MaxOfLanes(kIntegers, best));
  }

  [[nodiscard]] HWY_INLINE float move_weight(const Fit& fit) const {
    const Index32 partner = formulas::sample_of(fit.partner_key);
    formulas::Multiplier rising = fit.get(fit.rising);
    formulas::Multiplier falling = fit.get(partner);
    const float amount = formulas::take_step(rising, falling, fit.highest - fit.residuals[partner],
                                             dissimilarities_.row(fit.rising)[partner]);
    fit.set(fit.rising, rising);
    fit.set(partner, falling);
    return amount;
  }

  HWY_INLINE void update_and_choose_rising(Fit& fit, Index32 partner, float amount) const {
    const float* to_rising = dissimilarities_.row(fit.rising);
    const float* to_falling = dissimilarities_.row(partner);
    float* residuals = fit.residuals;
    const float* bars = fit.rise_bars;
    const Index width = width_;
    const auto step = hn::Set(kFloats, amount);
    auto samples = hn::Iota(kIntegers, 0);
    auto best = hn::Set(kFloats, -formulas::kFloatInfinity);
    auto best_samples = samples;
    for (Index s = 0; s < width; s += kLanes<float>) {
      const auto slope = hn::Sub(hn::Load(kFloats, to_rising + s), hn::Load(kFloats, to_falling + s));
      const auto residual = hn::Add(hn::Load(kFloats, residuals + s), hn::Mul(step, slope));
      hn::Store(residual, kFloats, residuals + s);
      const auto barred = hn::Sub(residual, hn::Load(kFloats, bars + s));
      best_samples = hn::IfThenElse(hn::RebindMask(kIntegers, hn::Gt(barred, best)), samples, best_samples);
      best = hn::Max(best, barred);
      samples = hn::Add(samples, hn::Set(kIntegers, kLanes<float>));
    }
    const auto highest = hn::MaxOfLanes(kFloats, best);
    const auto holders = hn::IfThenElse(hn::RebindMask(kIntegers, hn::Eq(best, highest)), best_samples, samples);
    fit.highest = hn::GetLane(highest);
    fit.rising = hn::GetLane(hn::MinOfLanes(kIntegers, holders));
  }

  HWY_INLINE void decide(const Fit& fit, std::span<float> decisions) const {
    float highest = -formulas::kFloatInfinity;
    float lowest = formulas::kFloatInfinity;
#pragma omp simd reduction(max : highest) reduction(min : lowest)
    for (Index s = 0; s < width_; ++s) {
      highest = formulas::greater(highest, fit.get(s).as_rising(fit.residuals[s]));
      lowest = formulas::lesser(lowest, fit.get(s).as_falling(fit.residuals[s]));
    }
    const float intercept = formulas::intercept(highest, lowest);
    const formulas::TrainingSet training = fit.training;
#pragma omp simd
    for (Index s = 0; s < samples_; ++s) {
      const float decision = training.decision(s, fit.residuals[s], intercept);
      const float other = decisions[s];
      decisions[s] = training.folds[s] == training.held_out ? decision : other;
    }
  }

  const Workers& workers_;
  const Dissimilarities& dissimilarities_;
  Index samples_;
  Index width_;
  Index steps_taken_ = 0;
  Matrix<float> lists_;
  Matrix<Index32> fall_masks_;
  std::vector<WeightedRow> support_;
  std::array<Fit, kFitsAtOnce> fits_{};
};

}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
