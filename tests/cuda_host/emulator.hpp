#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

// A stand-in for a GPU, on which the unchanged sources of cuda/ run as host C++. It checks their logic, and
// says nothing about their speed. A fault that a card might hide ends the program with a message.
namespace cuda_host {

inline constexpr int kDevices = 2;

/// What fresh device and shared memory holds: NaN, -1, or every bit set.
inline constexpr int kPoison = 0xFF;

enum class Order : std::uint8_t { forward, reverse };

struct ProductShape {
  int rows;
  int cols;
};

struct Settings {
  /// In which threads and blocks take their turns. Code that needs one order lacks a barrier.
  Order order = Order::forward;
  /// A __syncthreads() that does nothing, as "file:line".
  std::string removed_barrier;
  /// Every half-precision and int8 product so far.
  std::vector<ProductShape> half_products;
  std::vector<ProductShape> int8_products;
};

Settings& settings();

/// What a card would have been asked to do so far. Library calls are not counted as launches.
struct Traffic {
  std::atomic<std::int64_t> launches;
  std::atomic<std::int64_t> waits;
  std::atomic<std::int64_t> bytes_up;
  std::atomic<std::int64_t> bytes_down;
  std::array<std::atomic<std::int64_t>, kDevices> selections;  ///< The first of a device starts it.
};

Traffic& traffic();

[[noreturn]] void fault(const std::string& message);

/// Device memory can be touched only while one of these lives, so host code that follows a device pointer crashes.
class DeviceAccess {
 public:
  DeviceAccess();
  DeviceAccess(const DeviceAccess&) = delete;
  DeviceAccess& operator=(const DeviceAccess&) = delete;
  DeviceAccess(DeviceAccess&&) = delete;
  DeviceAccess& operator=(DeviceAccess&&) = delete;
  ~DeviceAccess();

 private:
  std::scoped_lock<std::recursive_mutex> one_at_a_time_;
};

/// Do these bytes lie within one allocation of the current device?
bool is_device_memory(const void* data, std::size_t bytes);

std::size_t allocated_bytes();

}  // namespace cuda_host
