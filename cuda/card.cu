#include <algorithm>
#include <functional>

#include "core/byte_size.hpp"
#include "cuda/card.cuh"

namespace coexkit::gpu {

Card::Card(int ordinal, std::optional<Index> budget, const Workers& workers)
    : ordinal_(ordinal), workers_(workers) {
  const CurrentDevice current = select();
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "to measure the GPU's memory");
  // The rest is for the libraries' own workspaces.
  const Index usable = static_cast<Index>(free) / 10 * 9;
  budget_ = std::min(budget.value_or(usable), usable);

  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "to make a stream");
  stream_.reset(stream);

  // Freed memory stays in a pool of our own, since the driver takes longer to map it than most steps take to run.
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, ordinal};
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "to make a memory pool");
  pool_.reset(pool);
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &budget_), "to size the memory pool");
}

// The libraries must be shut down on the device that they were started on.
Card::~Card() {
  const CurrentDevice current(ordinal_, std::nothrow);
  solver_.reset();
  blas_.reset();
  staging_.reset();
  pool_.reset();
  stream_.reset();
}

cublasHandle_t Card::blas() {
  if (!blas_) {
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle), "to start");
    blas_.reset(handle);
    check(cublasSetStream(handle, stream()), "to take the stream");
  }
  return blas_.get();
}

cusolverDnHandle_t Card::solver() {
  if (!solver_) {
    cusolverDnHandle_t handle = nullptr;
    check(cusolverDnCreate(&handle), "to start");
    solver_.reset(handle);
    check(cusolverDnSetStream(handle, stream()), "to take the stream");
  }
  return solver_.get();
}

Storage Card::allocate_bytes(Index bytes) {
  if (bytes > free_bytes()) {
    throw OutOfMemory("this step needs " + format_bytes(used_ + bytes) + " of GPU memory, and the budget is " +
                      format_bytes(budget_) + "; use --device cpu, or raise --gpu-memory if the card has more");
  }
  return allocate_workspace(bytes);
}

Storage Card::allocate_workspace(Index bytes) {
  if (bytes == 0) return {};
  void* data = nullptr;
  check(cudaMallocFromPoolAsync(&data, bytes, pool_.get(), stream()), "to allocate GPU memory");
  used_ += bytes;
  return {data, bytes, [this, bytes](void* memory) {
            const CurrentDevice current(ordinal_, std::nothrow);
            (void)cudaFreeAsync(memory, stream());
            used_ -= bytes;
          }};
}

void Card::copy(void* to, const void* from, Index bytes, cudaMemcpyKind kind) {
  if (bytes == 0) return;
  if (bytes < Staging::kLeastBytes) {
    check(cudaMemcpyAsync(to, from, bytes, kind, stream()), "to copy memory");
    return wait_for(stream());
  }
  if (!staging_) staging_.emplace(stream(), workers_);
  const auto carry = kind == cudaMemcpyHostToDevice ? &Staging::send : &Staging::fetch;
  std::invoke(carry, *staging_, static_cast<const std::byte*>(from), bytes, static_cast<std::byte*>(to));
}

void Card::report(double done) const {
  wait_for(stream());
  workers_.report(done);
}

}  // namespace coexkit::gpu
