#pragma once

#include <cuda.h>

#include <new>

#include "cuda/status.cuh"

namespace coexkit::gpu {

/// Makes a GPU the calling thread's current one while it lives, then puts back the host program's choice.
///
/// The choice is kept as the driver's context, which may be none. Selecting the former device instead would start
/// GPU 0 in every process, at half a gigabyte each, or take it from the process that should have it alone.
class CurrentDevice {
 public:
  explicit CurrentDevice(int ordinal) : CurrentDevice() { check(cudaSetDevice(ordinal), "to select the GPU"); }

  /// For releasing things.
  CurrentDevice(int ordinal, std::nothrow_t /*tag*/) : CurrentDevice() { (void)cudaSetDevice(ordinal); }

  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;
  CurrentDevice(CurrentDevice&&) = delete;
  CurrentDevice& operator=(CurrentDevice&&) = delete;
  ~CurrentDevice() { (void)cuCtxSetCurrent(previous_); }

 private:
  CurrentDevice() { (void)cuCtxGetCurrent(&previous_); }

  CUcontext previous_ = nullptr;
};

}  // namespace coexkit::gpu
