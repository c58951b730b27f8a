#pragma once

#include <cublas_v2.h>

// The part of cuSOLVER that cuda/ uses. See emulator.hpp.
// NOLINTBEGIN: these names are NVIDIA's.
enum cusolverStatus_t { CUSOLVER_STATUS_SUCCESS, CUSOLVER_STATUS_ALLOC_FAILED = 2, CUSOLVER_STATUS_INVALID_VALUE };
enum cusolverEigMode_t { CUSOLVER_EIG_MODE_VECTOR = 1 };

struct cusolverDnContext {
  cudaStream_t stream;
};
struct cusolverDnParams {};
using cusolverDnHandle_t = cusolverDnContext*;
using cusolverDnParams_t = cusolverDnParams*;

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle);
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* parameters);
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t parameters);

cusolverStatus_t cusolverDnXsyevd_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t parameters,
                                             cusolverEigMode_t job, cublasFillMode_t half, std::int64_t n,
                                             cudaDataType a_type, const void* a, std::int64_t lda,
                                             cudaDataType w_type, const void* w, cudaDataType compute,
                                             std::size_t* device_bytes, std::size_t* host_bytes);
cusolverStatus_t cusolverDnXsyevd(cusolverDnHandle_t handle, cusolverDnParams_t parameters, cusolverEigMode_t job,
                                  cublasFillMode_t half, std::int64_t n, cudaDataType a_type, void* a,
                                  std::int64_t lda, cudaDataType w_type, void* w, cudaDataType compute,
                                  void* device_workspace, std::size_t device_bytes, void* host_workspace,
                                  std::size_t host_bytes, int* info);
// NOLINTEND
