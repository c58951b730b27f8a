#include <cublas_v2.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "cuda_host/emulator.hpp"

// Column-major, as cuBLAS documents it, and refusing what it refuses.
namespace cuda_host {
namespace {

// op(stored) is `rows` by `cols`.
template <class T>
struct Operand {
  T* data;
  int leading;
  int rows;
  int cols;
  cublasOperation_t op = CUBLAS_OP_N;

  [[nodiscard]] std::size_t stored_rows() const { return op == CUBLAS_OP_N ? rows : cols; }
  [[nodiscard]] std::size_t stored_cols() const { return op == CUBLAS_OP_N ? cols : rows; }

  [[nodiscard]] bool is_valid() const {
    return rows >= 0 && cols >= 0 && leading >= std::max<int>(1, static_cast<int>(stored_rows()));
  }
  [[nodiscard]] bool is_on_device() const {
    return rows == 0 || cols == 0 ||
           is_device_memory(data, ((stored_cols() - 1) * leading + stored_rows()) * sizeof(T));
  }

  T& operator()(std::size_t i, std::size_t j) const {
    return op == CUBLAS_OP_N ? data[j * leading + i] : data[i * leading + j];
  }
};

double widen(double value) { return value; }
double widen(__half value) { return static_cast<float>(value.value); }
double widen(std::int8_t value) { return value; }

// Tensor cores truncate their float sums, which loses more than rounding does.
template <class Sum>
double accumulated(double sum) {
  if constexpr (!std::is_same_v<Sum, float>) return sum;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(sum) & ~std::uint64_t{0x1FFF'FFFF});
}

template <class In, class Out, class Wanted>
cublasStatus_t multiply(cublasHandle_t handle, Out alpha, Operand<const In> a, Operand<const In> b, Out beta,
                        Operand<Out> c, const Wanted& is_wanted) {
  if (!a.is_valid() || !b.is_valid() || !c.is_valid()) return CUBLAS_STATUS_INVALID_VALUE;
  if (!is_on_current_device(handle->stream) || !a.is_on_device() || !b.is_on_device() || !c.is_on_device()) {
    return CUBLAS_STATUS_EXECUTION_FAILED;
  }
  const DeviceAccess access;
  std::vector<double> left;
  for (int k = 0; k < a.cols; ++k) {
    for (int i = 0; i < a.rows; ++i) left.push_back(widen(a(i, k)));
  }
  for (int j = 0; j < c.cols; ++j) {
    std::vector<double> sums(c.rows);
    for (int k = 0; k < a.cols; ++k) {
      const double right = widen(b(k, j));
      const double* column = left.data() + std::ptrdiff_t{k} * a.rows;
      for (int i = 0; i < c.rows; ++i) sums[i] = accumulated<Out>(sums[i] + column[i] * right);
    }
    for (int i = 0; i < c.rows; ++i) {
      if (is_wanted(i, j)) c(i, j) = alpha * static_cast<Out>(sums[i]) + (beta == 0 ? 0 : beta * c(i, j));
    }
  }
  return CUBLAS_STATUS_SUCCESS;
}

bool everywhere(int /*i*/, int /*j*/) { return true; }

}  // namespace
}  // namespace cuda_host

using namespace cuda_host;

const char* cublasGetStatusString(cublasStatus_t status) {
  return std::array{"success", "invalid value", "not supported", "execution failed", "allocation failed"}.at(
      status);
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  *handle = new cublasContext{};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  if (!is_on_current_device(handle->stream)) fault("cuBLAS was shut down on another device");
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDgemm(cublasHandle_t handle, cublasOperation_t a_op, cublasOperation_t b_op, int m, int n,
                           int k, const double* alpha, const double* a, int lda, const double* b, int ldb,
                           const double* beta, double* c, int ldc) {
  return multiply<double, double>(handle, *alpha, {a, lda, m, k, a_op}, {b, ldb, k, n, b_op}, *beta, {c, ldc, m, n},
                                  everywhere);
}

cublasStatus_t cublasDsyrk(cublasHandle_t handle, cublasFillMode_t half, cublasOperation_t op, int n, int k,
                           const double* alpha, const double* a, int lda, const double* beta, double* c, int ldc) {
  const cublasOperation_t other = op == CUBLAS_OP_N ? CUBLAS_OP_T : CUBLAS_OP_N;
  return multiply<double, double>(
      handle, *alpha, {a, lda, n, k, op}, {a, lda, k, n, other}, *beta, {c, ldc, n, n},
      [half](int i, int j) { return half == CUBLAS_FILL_MODE_LOWER ? i >= j : i <= j; });
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t a_op, cublasOperation_t b_op, int m, int n,
                            int k, const void* alpha, const void* a, cudaDataType a_type, int lda, const void* b,
                            cudaDataType b_type, int ldb, const void* beta, void* c, cudaDataType c_type, int ldc,
                            cublasComputeType_t compute, cublasGemmAlgo_t /*algorithm*/) {
  const auto run = [&]<class In, class Out>(std::vector<ProductShape>& log) {
    const DeviceAccess one_at_a_time;
    log.push_back({n, m});
    return multiply<In, Out>(handle, *static_cast<const Out*>(alpha), {static_cast<const In*>(a), lda, m, k, a_op},
                             {static_cast<const In*>(b), ldb, k, n, b_op}, *static_cast<const Out*>(beta),
                             {static_cast<Out*>(c), ldc, m, n}, everywhere);
  };
  if (a_type == CUDA_R_16F && b_type == a_type && c_type == CUDA_R_32F && compute == CUBLAS_COMPUTE_32F) {
    return run.operator()<__half, float>(settings().half_products);
  }
  const auto addresses = reinterpret_cast<std::uintptr_t>(a) | reinterpret_cast<std::uintptr_t>(b);
  const bool suits_int8 =
      a_op == CUBLAS_OP_T && b_op == CUBLAS_OP_N && addresses % 4 == 0 && (lda | ldb | m | k) % 4 == 0;
  if (a_type == CUDA_R_8I && b_type == a_type && c_type == CUDA_R_32I && compute == CUBLAS_COMPUTE_32I &&
      suits_int8) {
    return run.operator()<std::int8_t, std::int32_t>(settings().int8_products);
  }
  return CUBLAS_STATUS_NOT_SUPPORTED;
}
