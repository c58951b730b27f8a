#pragma once

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include <coexkit/matrix.hpp>

// What the programs that harness.py times have in common.
// Their files hold doubles: the number of rows, the number of columns, then the rows.
namespace coexkit {

/// An SVM's input is a row of labels, a row of folds, then sets of this many rows of z-scores.
inline constexpr Index kGenesPerSet = 5;

inline Matrix<double> load(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit);
  std::array<double, 2> shape{};
  file.read(reinterpret_cast<char*>(shape.data()), sizeof(shape));
  Matrix<double> values(static_cast<Index>(shape[0]), static_cast<Index>(shape[1]));
  file.read(reinterpret_cast<char*>(values.data()), bytes_of<double>(values.rows() * values.cols()));
  return values;
}

inline void save(const std::string& path, const Matrix<double>& values) {
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  const std::array shape{static_cast<double>(values.rows()), static_cast<double>(values.cols())};
  file.write(reinterpret_cast<const char*>(shape.data()), sizeof(shape));
  file.write(reinterpret_cast<const char*>(values.data()), bytes_of<double>(values.rows() * values.cols()));
}

template <class Entry>
Matrix<double> tabulate(Index rows, Index cols, const Entry& entry) {
  Matrix<double> values(rows, cols);
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < cols; ++j) values(i, j) = static_cast<double>(entry(i, j));
  }
  return values;
}

inline Index peak_memory() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  Index kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

// Gives what is in use now, once the allocator has handed back what is not.
inline Index restart_peak_memory() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
  return peak_memory();
}

// Prints the least time of `work(prepare())` over a few runs, and the memory that the first adds, as harness.py
// measures them for the peers.
template <class Prepare, class Work>
auto timed(const Prepare& prepare, const Work& work) {
  using Clock = std::chrono::steady_clock;
  constexpr std::size_t kFewestRuns = 3;
  constexpr double kFewestSeconds = 0.5;
  constexpr double kEnoughSeconds = 4;
  std::vector<double> times;
  Index memory = 0;
  while (true) {
    auto argument = prepare();
    const Index before = times.empty() ? restart_peak_memory() : 0;
    const auto start = Clock::now();
    auto result = work(std::move(argument));
    times.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    if (times.size() == 1) memory = peak_memory() - before;
    const double total = std::ranges::fold_left(times, 0.0, std::plus());
    if (total <= kEnoughSeconds && (times.size() < kFewestRuns || total <= kFewestSeconds)) continue;
    fmt::print("{} {}\n", std::ranges::min(times), memory);
    return result;
  }
}

template <class Work>
auto timed(const Work& work) {
  return timed([] { return 0; }, [&](int /*unused*/) { return work(); });
}

}  // namespace coexkit
