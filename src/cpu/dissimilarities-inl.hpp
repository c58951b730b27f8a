// Included once per instruction set, so the guard toggles.
#if defined(COEXKIT_CPU_DISSIMILARITIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef COEXKIT_CPU_DISSIMILARITIES_INL
#undef COEXKIT_CPU_DISSIMILARITIES_INL
#else
#define COEXKIT_CPU_DISSIMILARITIES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <span>

#include <coexkit/matrix.hpp>

#include "core/arithmetic.hpp"
#include "core/buffer.hpp"
#include "cpu/vectors-inl.hpp"
#include "formulas/svm.hpp"

HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {

/// The matrix D of formulas/svm.hpp. Rows may be read up to a multiple of kSvmPadding.
class Dissimilarities {
 public:
  // Rows are an odd number of cache lines long, so that those of a column do not evict each other.
  explicit Dissimilarities(Index samples)
      : samples_(samples), values_(round_up(samples, kSide), round_up(samples, kSvmPadding) | kSvmPadding, 0.0F) {}

  [[nodiscard]] Index samples() const { return samples_; }
  [[nodiscard]] const float* row(Index sample) const { return &values_(sample, 0); }

  /// `values` has a padded row of z-scores per gene.
  HWY_NOINLINE void measure(const Buffer<float>& values, std::span<const Index32> genes) {
    for (Index top = 0; top < samples_; top += kSide) {
      for (Index left = 0; left <= top; left += kSide) {
        const Block block = measure_block(values, genes, top, left);
        store(block, &values_(top, left));
        if (left < top) store(transposed(block), &values_(left, top));
      }
    }
  }

 private:
  static constexpr hn::ScalableTag<float> kFloats{};
  static constexpr Index kSide = kLanes<float>;
  using Block = std::array<Vector<float>, kSide>;

  HWY_INLINE static Block measure_block(const Buffer<float>& values, std::span<const Index32> genes, Index top,
                                        Index left) {
    Block block;
    block.fill(hn::Zero(kFloats));
    for (const Index32 gene : genes) {
      const float* z = values.row(gene);
      const auto others = hn::Load(kFloats, z + left);
      for (Index r = 0; r < kSide; ++r) {
        const auto gap = hn::Sub(others, hn::Set(kFloats, z[top + r]));
        block[r] = hn::Add(block[r], hn::Mul(gap, gap));
      }
    }
    const float inverse_genes = 1 / static_cast<float>(genes.size());
    HWY_ALIGN std::array<float, kSide * kSide> cells;
    for (Index r = 0; r < kSide; ++r) hn::Store(block[r], kFloats, &cells[r * kSide]);
    for (float& cell : cells) cell = formulas::dissimilarity(cell, inverse_genes);
    for (Index r = 0; r < kSide; ++r) block[r] = hn::Load(kFloats, &cells[r * kSide]);
    return block;
  }

  // Each round moves one bit of a cell's column number into its row number.
  HWY_INLINE static Block transposed(Block block) {
#if HWY_TARGET != HWY_SCALAR
    for (Index round = 1; round < kSide; round *= 2) {
      const Block before = block;
      for (Index r = 0; r < kSide / 2; ++r) {
        block[r] = hn::ConcatEven(kFloats, before[2 * r + 1], before[2 * r]);
        block[r + kSide / 2] = hn::ConcatOdd(kFloats, before[2 * r + 1], before[2 * r]);
      }
    }
#endif
    return block;
  }

  HWY_INLINE void store(const Block& block, float* corner) const {
    const Index stride = values_.cols();
    for (Index r = 0; r < kSide; ++r) hn::Store(block[r], kFloats, corner + r * stride);
  }

  Index samples_;
  Matrix<float> values_;
};

}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
