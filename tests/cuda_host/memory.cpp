#include <cuda_runtime.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "cuda_host/emulator.hpp"

// Each allocation has its own pages, between two that always fault. It ends as near the second as alignment
// allows, and the slack around it is checked for writes when it is freed.
namespace cuda_host {
namespace {

constexpr std::size_t kCapacity = std::size_t{8} << 30;
constexpr std::size_t kAlignment = 256;

struct Allocation {
  char* pages;
  std::size_t page_bytes;
  std::size_t bytes;
  int device;
};

struct Memory {
  std::recursive_mutex lock;
  std::map<const char*, Allocation> allocations;
  int openings = 0;
};

Memory& memory() {
  static Memory instance;
  return instance;
}

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGE_SIZE)); }
std::size_t round_up(std::size_t bytes, std::size_t multiple) {
  return (bytes + multiple - 1) / multiple * multiple;
}

void protect_all(int permissions) {
  for (const auto& [data, allocation] : memory().allocations)
    mprotect(allocation.pages, allocation.page_bytes, permissions);
}

int current_device() {
  int device = 0;
  cudaGetDevice(&device);
  return device;
}

}  // namespace

DeviceAccess::DeviceAccess() : one_at_a_time_(memory().lock) {
  if (memory().openings++ == 0) protect_all(PROT_READ | PROT_WRITE);
}

DeviceAccess::~DeviceAccess() {
  if (--memory().openings == 0) protect_all(PROT_NONE);
}

bool is_device_memory(const void* data, std::size_t bytes) {
  const std::scoped_lock lock(memory().lock);
  const auto* begin = static_cast<const char*>(data);
  const auto after = memory().allocations.upper_bound(begin);
  if (after == memory().allocations.begin()) return false;
  const auto& [start, allocation] = *std::prev(after);
  return allocation.device == current_device() && std::less_equal()(begin + bytes, start + allocation.bytes);
}

std::size_t allocated_bytes() {
  const std::scoped_lock lock(memory().lock);
  std::size_t total = 0;
  for (const auto& [data, allocation] : memory().allocations) total += allocation.bytes;
  return total;
}

}  // namespace cuda_host

using namespace cuda_host;

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *total = kCapacity;
  *free = kCapacity - allocated_bytes();
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** data, std::size_t bytes) {
  *data = nullptr;
  if (bytes == 0) return cudaSuccess;
  const DeviceAccess access;
  if (bytes > kCapacity - allocated_bytes()) return fail(cudaErrorMemoryAllocation);
  const std::size_t page_bytes = round_up(bytes, page_size());
  void* mapped = mmap(nullptr, page_bytes + 2 * page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return fail(cudaErrorMemoryAllocation);
  char* pages = static_cast<char*>(mapped) + page_size();
  mprotect(pages, page_bytes, PROT_READ | PROT_WRITE);
  std::memset(pages, kPoison, page_bytes);
  *data = pages + page_bytes - round_up(bytes, kAlignment);
  memory().allocations[static_cast<char*>(*data)] = {pages, page_bytes, bytes, current_device()};
  return cudaSuccess;
}

cudaError_t cudaFree(void* data) {
  if (data == nullptr) return cudaSuccess;
  const DeviceAccess access;
  char* start = static_cast<char*>(data);
  const auto node = memory().allocations.extract(start);
  if (!node) fault("cudaFree got memory that is not allocated");
  const auto [pages, page_bytes, bytes, device] = node.mapped();
  const auto is_poison = [](char byte) { return byte == static_cast<char>(kPoison); };
  if (!std::all_of(pages, start, is_poison) || !std::all_of(start + bytes, pages + page_bytes, is_poison)) {
    fault("device memory was written out of bounds");
  }
  munmap(pages - page_size(), page_bytes + 2 * page_size());
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* data, int value, std::size_t bytes, cudaStream_t stream) {
  if (!is_on_current_device(stream) || !is_device_memory(data, bytes)) return fail(cudaErrorInvalidValue);
  const DeviceAccess access;
  std::memset(data, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  if (properties->allocType != cudaMemAllocationTypePinned ||
      properties->location.type != cudaMemLocationTypeDevice)
    return fail(cudaErrorInvalidValue);
  *pool = new cudaMemPoolProps(*properties);
  return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  delete pool;
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*attribute*/, void* /*value*/) {
  return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void** data, std::size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  if (!is_on_current_device(stream) || pool->location.id != stream->device) return fail(cudaErrorInvalidValue);
  return cudaMalloc(data, bytes);
}

cudaError_t cudaFreeAsync(void* data, cudaStream_t stream) {
  if (!is_on_current_device(stream)) fault("memory was freed on another device");
  return cudaFree(data);
}
