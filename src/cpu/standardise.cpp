#include "cpu/cpu_backend.hpp"
#include "cpu/ranker.hpp"
#include "formulas/correlation.hpp"
#include "formulas/ordered_sum.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/standardise.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once per instruction set.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {
namespace {

void standardise_rows(Buffer<double>& rows, Index begin, Index end) {
  for (Index i = begin; i < end; ++i) formulas::standardise_row(formulas::OneThread(), rows.row(i), rows.cols());
}

}  // namespace
}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coexkit::cpu {

HWY_EXPORT(standardise_rows);

void CpuBackend::standardise(Buffer<double>& rows, Correlation correlation) {
  workers_.for_chunks(rows.rows(), Workers::rows_per_chunk(rows.cols()), [&](Index begin, Index end) {
    if (correlation == Correlation::spearman) {
      Ranker ranker(rows.cols());
      for (Index i = begin; i < end; ++i) ranker.rank(rows.row(i));
    }
    HWY_DYNAMIC_DISPATCH(standardise_rows)(rows, begin, end);
  });
}

}  // namespace coexkit::cpu
#endif
