#include <algorithm>
#include <cstring>

#include "cuda/staging.cuh"

namespace coexkit::gpu {
namespace {

constexpr Index kBufferBytes = Index{32} << 20;
// A huge page, so that no two threads fault the same one.
constexpr Index kBytesPerThread = Index{2} << 20;

}  // namespace

Staging::Staging(cudaStream_t stream, const Workers& workers) : stream_(stream), workers_(workers) {
  void* buffers = nullptr;
  if (cudaMallocHost(&buffers, 2 * kBufferBytes) != cudaSuccess) {
    throw OutOfMemory(std::string("CUDA could not pin 64 MiB of host memory: ") +
                      cudaGetErrorString(cudaGetLastError()));
  }
  buffers_.reset(buffers);
}

std::byte* Staging::buffer_for(Index offset) const {
  return static_cast<std::byte*>(buffers_.get()) + offset % (2 * kBufferBytes);
}

void Staging::copy_on_host(const std::byte* from, Index bytes, std::byte* to) const {
  workers_.for_chunks(bytes, kBytesPerThread,
                      [=](Index begin, Index end) { std::memcpy(to + begin, from + begin, end - begin); });
}

void Staging::send(const std::byte* host, Index bytes, std::byte* device) const {
  for (Index offset = 0; offset < bytes; offset += kBufferBytes) {
    const Index part = std::min(kBufferBytes, bytes - offset);
    copy_on_host(host + offset, part, buffer_for(offset));
    wait_for(stream_);
    check(cudaMemcpyAsync(device + offset, buffer_for(offset), part, cudaMemcpyHostToDevice, stream_),
          "to copy memory");
  }
  wait_for(stream_);
}

void Staging::fetch(const std::byte* device, Index bytes, std::byte* host) const {
  const auto part_at = [=](Index offset) { return std::min(kBufferBytes, bytes - offset); };
  const auto request = [&](Index offset) {
    check(cudaMemcpyAsync(buffer_for(offset), device + offset, part_at(offset), cudaMemcpyDeviceToHost, stream_),
          "to copy memory");
  };
  request(0);
  for (Index offset = 0; offset < bytes; offset += kBufferBytes) {
    wait_for(stream_);
    if (offset + kBufferBytes < bytes) request(offset + kBufferBytes);
    copy_on_host(buffer_for(offset), part_at(offset), host + offset);
  }
}

}  // namespace coexkit::gpu
