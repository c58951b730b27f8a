#include <cuda.h>
#include <cuda_runtime.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "cuda_host/emulator.hpp"

struct CUctx_st {
  int device;
};

namespace cuda_host {
namespace {

thread_local cudaError_t last_error = cudaSuccess;
constexpr std::array<CUctx_st, kDevices> kContexts{{{0}, {1}}};
thread_local CUcontext current_context = nullptr;

// A thread that has chosen no device gets the first.
int selected_device() {
  if (current_context == nullptr) cudaSetDevice(0);
  return current_context->device;
}

bool exists(int device) { return device >= 0 && device < kDevices; }

}  // namespace

Settings& settings() {
  static Settings instance;
  return instance;
}

Traffic& traffic() {
  static Traffic instance;
  return instance;
}

void fault(const std::string& message) {
  (void)std::fprintf(stderr, "CUDA fault: %s\n", message.c_str());
  std::abort();
}

cudaError_t fail(cudaError_t error) { return last_error = error; }

// The default stream would not wait for the backend's own, so it counts as a wrong one.
bool is_on_current_device(cudaStream_t stream) { return stream != nullptr && stream->device == selected_device(); }

}  // namespace cuda_host

using namespace cuda_host;

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

const char* cudaGetErrorString(cudaError_t error) {
  constexpr std::array kMessages{
      "no error",       "invalid argument",       "out of memory", "invalid configuration", "insufficient driver",
      "invalid device", "invalid resource handle"};
  return kMessages.at(error);
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = kDevices;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = selected_device();
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (!exists(device)) return fail(cudaErrorInvalidDevice);
  current_context = &kContexts.at(device);
  ++traffic().selections.at(device);
  return cudaSuccess;
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  *context = current_context;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  current_context = context;
  return CUDA_SUCCESS;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** call, unsigned /*version*/,
                                             unsigned long long /*flags*/, void* /*outcome*/) {
  *call = nullptr;
  if (std::string_view(name) == "cuCtxGetCurrent") *call = reinterpret_cast<void*>(cuCtxGetCurrent);
  if (std::string_view(name) == "cuCtxSetCurrent") *call = reinterpret_cast<void*>(cuCtxSetCurrent);
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (!exists(device)) return fail(cudaErrorInvalidDevice);
  *properties = {"host build (not a GPU)", 0, 0, 0};
  std::size_t free = 0;
  return cudaMemGetInfo(&free, &properties->totalGlobalMem);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = new CUstream_st{selected_device()};
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  ++traffic().waits;
  for (const auto& finish : std::exchange(stream->at_next_wait, {})) finish();
  return cudaSuccess;
}
