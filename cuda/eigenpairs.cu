#include <algorithm>
#include <cstddef>
#include <vector>

#include "cuda/cuda_backend.cuh"

namespace coexkit::gpu {
namespace {

// Leaves the vectors in the matrix, one per row, and gives the values; both rising.
Buffer<double> decompose(Card& card, Buffer<double>& symmetric) {
  constexpr cusolverEigMode_t kJob = CUSOLVER_EIG_MODE_VECTOR;
  constexpr cublasFillMode_t kHalf = CUBLAS_FILL_MODE_LOWER;
  const Index order = symmetric.rows();
  Buffer<double> values = card.allocate<double>(order);
  Buffer<int> outcome = card.zeros<int>(1);

  cusolverDnParams_t defaults = nullptr;
  check(cusolverDnCreateParams(&defaults), "to make its parameters");
  const Owned<cusolverDnParams_t, cusolverDnDestroyParams> owner(defaults);
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  check(cusolverDnXsyevd_bufferSize(card.solver(), defaults, kJob, kHalf, order, CUDA_R_64F, symmetric.data(),
                                    order, CUDA_R_64F, values.data(), CUDA_R_64F, &device_bytes, &host_bytes),
        "to size the eigendecomposition");
  const Storage device_workspace = card.allocate_workspace(static_cast<Index>(device_bytes));
  std::vector<std::byte> host_workspace(host_bytes);
  check(cusolverDnXsyevd(card.solver(), defaults, kJob, kHalf, order, CUDA_R_64F, symmetric.data(), order,
                         CUDA_R_64F, values.data(), CUDA_R_64F, device_workspace.data(), device_bytes,
                         host_workspace.data(), host_bytes, outcome.data()),
        "in the eigendecomposition");

  int info = 0;
  card.fetch(outcome.data(), 1, &info);
  if (info != 0) throw Error("the eigendecomposition failed: cuSOLVER's syevd returned " + std::to_string(info));
  return values;
}

}  // namespace

Eigenpairs CudaBackend::top_eigenpairs(Buffer<double> symmetric, Index count) {
  const CurrentDevice current = card_.select();
  const Index order = symmetric.rows();
  const Buffer<double> values = decompose(card_, symmetric);

  Eigenpairs pairs{std::vector<double>(count), Matrix<double>(count, order)};
  card_.fetch(values.row(order - count), count, pairs.values.data());
  card_.fetch(symmetric.row(order - count), count * order, pairs.vectors.data());
  std::ranges::reverse(pairs.values);
  for (Index k = 0; k < count / 2; ++k) {
    std::swap_ranges(pairs.vectors.row(k).begin(), pairs.vectors.row(k).end(),
                     pairs.vectors.row(count - 1 - k).begin());
  }
  return pairs;
}

}  // namespace coexkit::gpu
