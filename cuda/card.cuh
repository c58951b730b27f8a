#pragma once

#include <optional>
#include <span>
#include <vector>

#include <coexkit/matrix.hpp>

#include "core/buffer.hpp"
#include "core/workers.hpp"
#include "cuda/current_device.cuh"
#include "cuda/staging.cuh"
#include "cuda/status.cuh"

namespace coexkit::gpu {

/// One GPU: a stream, library handles made on first use, and a memory budget that every allocation is held to.
/// All but select() need it to be the current device.
class Card {
 public:
  Card(int ordinal, std::optional<Index> budget, const Workers& workers);
  Card(const Card&) = delete;
  Card& operator=(const Card&) = delete;
  Card(Card&&) = delete;
  Card& operator=(Card&&) = delete;
  ~Card();

  [[nodiscard]] CurrentDevice select() const { return CurrentDevice(ordinal_); }

  [[nodiscard]] int ordinal() const { return ordinal_; }
  [[nodiscard]] Index budget() const { return budget_; }
  [[nodiscard]] Index free_bytes() const { return budget_ - used_; }

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] cublasHandle_t blas();
  [[nodiscard]] cusolverDnHandle_t solver();

  /// The storage must not outlive the card.
  /// @throws OutOfMemory
  [[nodiscard]] Storage allocate_bytes(Index bytes);

  /// For a library whose needs can only be estimated beforehand. It may pass the budget, as the libraries' own
  /// allocations do.
  [[nodiscard]] Storage allocate_workspace(Index bytes);

  template <class T>
  [[nodiscard]] Buffer<T> allocate(Index rows, Index cols = 1) {
    return {rows, cols, allocate_bytes(bytes_of<T>(rows * cols))};
  }

  template <class T>
  [[nodiscard]] Buffer<T> zeros(Index rows, Index cols = 1) {
    Buffer<T> buffer = allocate<T>(rows, cols);
    if (buffer.size() > 0)
      check(cudaMemsetAsync(buffer.data(), 0, bytes_of<T>(buffer.size()), stream()), "to clear memory");
    return buffer;
  }

  template <class T>
  [[nodiscard]] Buffer<T> copy_of(std::span<const T> values) {
    Buffer<T> buffer = allocate<T>(std::ssize(values));
    send(values.data(), buffer.size(), buffer.data());
    return buffer;
  }

  /// The host's values may be changed or freed as soon as this returns.
  template <class T>
  void send(const T* host, Index count, T* device) {
    copy(device, host, bytes_of<T>(count), cudaMemcpyHostToDevice);
  }

  /// Waits for the work before it.
  template <class T>
  void fetch(const T* device, Index count, T* host) {
    copy(host, device, bytes_of<T>(count), cudaMemcpyDeviceToHost);
  }

  template <class T>
  [[nodiscard]] Matrix<T> fetched(const Buffer<T>& buffer) {
    Matrix<T> host(buffer.rows(), buffer.cols());
    fetch(buffer.data(), buffer.size(), host.data());
    return host;
  }

  template <class T>
  [[nodiscard]] std::vector<T> fetched_list(const Buffer<T>& buffer) {
    std::vector<T> host(buffer.size());
    fetch(buffer.data(), buffer.size(), host.data());
    return host;
  }

  void throw_if_cancelled() const { workers_.throw_if_cancelled(); }

  /// Waits for the work so far, so that the report is true and a cancellation is seen in time.
  /// @throws Cancelled
  void report(double done) const;

 private:
  void copy(void* to, const void* from, Index bytes, cudaMemcpyKind kind);

  int ordinal_;
  const Workers& workers_;
  Index budget_ = 0;
  Index used_ = 0;
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
  std::optional<Staging> staging_;
  Owned<cublasHandle_t, cublasDestroy> blas_;
  Owned<cusolverDnHandle_t, cusolverDnDestroy> solver_;
};

}  // namespace coexkit::gpu
