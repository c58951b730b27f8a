#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <cstdint>
#include <vector>

#include <coexkit/storage.hpp>

namespace coexkit::cpu {

/// Ranks rows of one length, in memory that it keeps.
class Ranker {
 public:
  explicit Ranker(Index count);

  /// Replaces each value by its rank. Equal values share the mean of theirs.
  void rank(double* row);

 private:
  void sort_places(const double* row);

  std::uint64_t place_bits_;
  std::vector<std::uint64_t> keys_;
  hwy::Sorter sorter_;
};

}  // namespace coexkit::cpu
