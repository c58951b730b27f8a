#include <cusolverDn.h>
#include <lapacke.h>

#include "cuda_host/emulator.hpp"

using namespace cuda_host;

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  *handle = new cusolverDnContext{};
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  if (!is_on_current_device(handle->stream)) fault("cuSOLVER was shut down on another device");
  delete handle;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* parameters) {
  *parameters = new cusolverDnParams;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t parameters) {
  delete parameters;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnXsyevd_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t /*parameters*/,
                                             cusolverEigMode_t /*job*/, cublasFillMode_t /*half*/, std::int64_t n,
                                             cudaDataType a_type, const void* /*a*/, std::int64_t lda,
                                             cudaDataType w_type, const void* /*w*/, cudaDataType compute,
                                             std::size_t* device_bytes, std::size_t* host_bytes) {
  const bool in_double = a_type == CUDA_R_64F && w_type == a_type && compute == a_type;
  if (n < 0 || lda < n || lda < 1 || !in_double || !is_on_current_device(handle->stream))
    return CUSOLVER_STATUS_INVALID_VALUE;
  // What LAPACK's dsyevd takes on the host, and more: a card's amount is not documented.
  *device_bytes = sizeof(double) * (2 * n * n + 6 * n + 1) + (1 << 20);
  *host_bytes = sizeof(int) * (5 * n + 3);
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnXsyevd(cusolverDnHandle_t handle, cusolverDnParams_t parameters, cusolverEigMode_t job,
                                  cublasFillMode_t half, std::int64_t n, cudaDataType a_type, void* a,
                                  std::int64_t lda, cudaDataType w_type, void* w, cudaDataType compute,
                                  void* device_workspace, std::size_t device_bytes, void* host_workspace,
                                  std::size_t host_bytes, int* info) {
  std::size_t device_needed = 0;
  std::size_t host_needed = 0;
  const cusolverStatus_t status = cusolverDnXsyevd_bufferSize(handle, parameters, job, half, n, a_type, a, lda,
                                                              w_type, w, compute, &device_needed, &host_needed);
  if (status != CUSOLVER_STATUS_SUCCESS || device_bytes < device_needed || host_bytes < host_needed ||
      !is_device_memory(a, sizeof(double) * lda * n) || !is_device_memory(w, sizeof(double) * n) ||
      !is_device_memory(device_workspace, device_bytes) || !is_device_memory(info, sizeof(int))) {
    return CUSOLVER_STATUS_INVALID_VALUE;
  }
  const DeviceAccess access;
  *info =
      LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', half == CUBLAS_FILL_MODE_LOWER ? 'L' : 'U', static_cast<int>(n),
                          static_cast<double*>(a), static_cast<int>(lda), static_cast<double*>(w),
                          static_cast<double*>(device_workspace), static_cast<int>(device_bytes / sizeof(double)),
                          static_cast<int*>(host_workspace), static_cast<int>(host_bytes / sizeof(int)));
  return CUSOLVER_STATUS_SUCCESS;
}
