#pragma once

#include <cuda.h>

#include <new>

#include "cuda/status.cuh"

namespace coexkit::gpu {

/// A call of the driver's own, or null. The runtime finds it, so that the plugin links where there is no driver.
template <class Call>
Call* driver_call(const char* name) noexcept {
  void* call = nullptr;
  (void)cudaGetDriverEntryPointByVersion(name, &call, 12'000, cudaEnableDefault, nullptr);
  return reinterpret_cast<Call*>(call);
}

/// Makes a GPU the calling thread's current one while it lives, then puts back the host program's choice.
///
/// The choice is kept as the driver's context, which may be none. Selecting the former device instead would start
/// GPU 0 in every process, at half a gigabyte each, or take it from the process that should have it alone.
class CurrentDevice {
 public:
  explicit CurrentDevice(int ordinal) : CurrentDevice() {
    if (restore_ == nullptr) throw Error("the NVIDIA driver does not offer cuCtxGetCurrent and cuCtxSetCurrent");
    check(cudaSetDevice(ordinal), "to select the GPU");
  }

  /// For releasing things.
  CurrentDevice(int ordinal, std::nothrow_t /*tag*/) : CurrentDevice() { (void)cudaSetDevice(ordinal); }

  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;
  CurrentDevice(CurrentDevice&&) = delete;
  CurrentDevice& operator=(CurrentDevice&&) = delete;
  ~CurrentDevice() {
    if (restore_ != nullptr) (void)restore_(previous_);
  }

 private:
  CurrentDevice() {
    static auto* const kGet = driver_call<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
    static auto* const kSet = driver_call<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
    if (kGet == nullptr) return;
    (void)kGet(&previous_);
    restore_ = kSet;
  }

  decltype(cuCtxSetCurrent)* restore_ = nullptr;
  CUcontext previous_ = nullptr;
};

}  // namespace coexkit::gpu
