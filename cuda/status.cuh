#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>

#include <memory>
#include <string>
#include <type_traits>

#include <coexkit/errors.hpp>

// Every call's status goes through check(), with what the call was for.
namespace coexkit::gpu {

[[noreturn]] inline void throw_failure(const std::string& message, bool lacks_memory) {
  if (lacks_memory) throw OutOfMemory(message + "; lower --gpu-memory, or use --device cpu");
  throw Error(message);
}

inline void check(cudaError_t status, const char* purpose) {
  if (status == cudaSuccess) return;
  // CUDA would otherwise report this error again at the next launch.
  (void)cudaGetLastError();
  throw_failure(std::string("CUDA failed ") + purpose + ": " + cudaGetErrorString(status),
                status == cudaErrorMemoryAllocation);
}

inline void check(cublasStatus_t status, const char* purpose) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw_failure(std::string("cuBLAS failed ") + purpose + ": " + cublasGetStatusString(status),
                status == CUBLAS_STATUS_ALLOC_FAILED);
}

inline void check(cusolverStatus_t status, const char* purpose) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  throw_failure(std::string("cuSOLVER failed ") + purpose + ", with status " + std::to_string(status),
                status == CUSOLVER_STATUS_ALLOC_FAILED);
}

inline void wait_for(cudaStream_t stream) { check(cudaStreamSynchronize(stream), "while running a kernel"); }

template <class Handle, auto Destroy>
struct Deleter {
  void operator()(Handle handle) const { (void)Destroy(handle); }
};
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Deleter<Handle, Destroy>>;

}  // namespace coexkit::gpu
