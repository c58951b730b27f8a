#include <thrust/sort.h>
#include <thrust/system_error.h>

#include <cstdint>
#include <list>

#include "cuda/cuda_backend.cuh"
#include "cuda/tiles.cuh"
#include "formulas/correlation.hpp"

namespace coexkit::gpu {
namespace {

// A value and its row, twice over for the radix sort, and room for the sort's counters.
constexpr Index kBytesPerRankedValue = 32;
constexpr Index kSortOverhead = Index{64} << 10;
constexpr Index kMostRankedAtOnce = Index{1} << 26;

// Thrust's temporary storage, counted against the budget.
class Scratch {
 public:
  using value_type = char;

  explicit Scratch(Card& card) : card_(card) {}

  char* allocate(std::ptrdiff_t bytes) {
    return static_cast<char*>(held_.emplace_back(card_.allocate_bytes(bytes)).data());
  }
  void deallocate(const char* data, std::size_t /*bytes*/) {
    held_.remove_if([data](const Storage& storage) { return storage.data() == data; });
  }

 private:
  Card& card_;
  std::list<Storage> held_;
};

// The number of leading values that pass, where all that pass come first.
template <class Test>
__device__ Index count_leading(const double* sorted, Index count, const Test& passes) {
  Index low = 0;
  while (low < count) {
    const Index middle = (low + count) / 2;
    if (passes(sorted[middle])) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

// Sorting by value and then, stably, by row sorts every row in two calls.
void rank_rows(Card& card, double* values, Index rows, Index cols) {
  Buffer<double> sorted_buffer = card.allocate<double>(rows, cols);
  Buffer<std::uint32_t> owner_buffer = card.allocate<std::uint32_t>(rows, cols);
  double* sorted = sorted_buffer.data();
  std::uint32_t* owners = owner_buffer.data();
  const Tile all{{0, rows}, {0, cols}};
  for_each_cell(card, all, [=] __device__(Index i, Index j) {
    sorted[i * cols + j] = values[i * cols + j];
    owners[i * cols + j] = static_cast<std::uint32_t>(i);
  });

  Scratch scratch(card);
  try {
    thrust::stable_sort_by_key(policy(scratch, card.stream()), sorted, sorted + rows * cols, owners);
    thrust::stable_sort_by_key(policy(scratch, card.stream()), owners, owners + rows * cols, sorted);
  } catch (const thrust::system_error& failure) {
    throw Error(std::string("Thrust failed to sort: ") + failure.what());
  }

  for_each_cell(card, all, [=] __device__(Index i, Index j) {
    const double value = values[i * cols + j];
    const double* row = sorted + i * cols;
    values[i * cols + j] =
        formulas::mean_rank(count_leading(row, cols, [=](double other) { return other < value; }),
                            count_leading(row, cols, [=](double other) { return other <= value; }));
  });
}

__global__ void standardise_rows(double* values, Index rows, Index cols) {
  if (warp_in_grid() < rows) formulas::standardise_row(Warp(), values + warp_in_grid() * cols, cols);
}

}  // namespace

Index least_bytes_to_rank(Index cols) { return kSortOverhead + kBytesPerRankedValue * cols; }

void CudaBackend::standardise(Buffer<double>& rows, Correlation correlation) {
  const CurrentDevice current = card_.select();
  if (correlation == Correlation::spearman) {
    const Index values = std::min(kMostRankedAtOnce, (card_.free_bytes() - kSortOverhead) / kBytesPerRankedValue);
    for (const Range part : split({0, rows.rows()}, std::max<Index>(1, values / rows.cols()))) {
      rank_rows(card_, rows.row(part.begin), part.size(), rows.cols());
    }
  }
  launch(standardise_rows, blocks_for_warps(rows.rows()), kBlockThreads, 0, card_.stream(), rows.data(),
         rows.rows(), rows.cols());
}

}  // namespace coexkit::gpu
