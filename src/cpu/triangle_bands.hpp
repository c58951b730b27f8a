#pragma once

#include <algorithm>
#include <functional>

#include "core/arithmetic.hpp"
#include "core/workers.hpp"

namespace coexkit::cpu {

/// Rows per band: a multiple of every tile height and vector width, and few enough to stay in L2.
inline constexpr Index kBandRows = 96;

struct Banding {
  Index rows = kBandRows;
  Index pass = 0;  ///< Which of several equal passes over the triangle this is, for reporting progress.
  Index passes = 1;
};

/// For narrow values, more rows fit in L2, and each column is then fetched less often. Threads still need many
/// bands.
inline Banding tall_bands(const Workers& workers, Index size) {
  constexpr Index kBandsPerThread = 16;
  return {kBandRows * std::clamp<Index>(size / (kBandRows * kBandsPerThread * workers.threads()), 1, 3)};
}

/// Calls `body(begin, end)` in parallel for bands of rows of a lower triangle. The longest go first, so
/// that threads finish together.
inline void for_each_band(const Workers& workers, Index size, const std::function<void(Index, Index)>& body,
                          Banding banding = {}) {
  const Index bands = ceil_div(size, banding.rows);
  workers.for_chunks(bands, 1, [&](Index k, Index /*end*/) {
    const Index begin = (bands - 1 - k) * banding.rows;
    body(begin, std::min(size, begin + banding.rows));
    const double left = fraction(begin, size) * fraction(begin, size);
    workers.report(fraction(banding.pass + 1, banding.passes) - left / static_cast<double>(banding.passes));
  });
}

}  // namespace coexkit::cpu
