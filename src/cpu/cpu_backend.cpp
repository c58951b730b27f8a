#include "cpu/cpu_backend.hpp"

#include <algorithm>

namespace coexkit::cpu {

std::optional<Index> CpuBackend::least_memory(const Workload& workload) const {
  // Beyond this, the size of dsyevd's workspace overflows LAPACK's 32-bit integers.
  constexpr Index kLargestEigenproblem = 32'765;

  const auto [task, rows, cols, permuting] = workload;
  const Index matrix = bytes_of<double>(rows * cols);
  const Index bits = bytes_of<BitWord>(rows * words_per_row(rows));
  const Index triangle = bytes_of<double>(triangle_size(rows));
  const auto slab = [&](Index depth) { return bytes_of<double>(workload.rows * std::min(depth, kSlabDepth)); };
  const Index order = std::min(rows, cols);
  const Index square = bytes_of<double>(order * order);
  const Index vectors = bytes_of<double>(kMostVectors * (rows + cols));
  const auto spectrum = [&](Index size) {
    const Index direct = std::min(size, kLargestDirectOrder);
    return bytes_of<double>(size * size + 2 * direct * direct) + 10 * vectors;
  };
  switch (task) {
    case Task::partners:
      return matrix + matrix / 2 + vectors + workers_.threads() * bytes_of<formulas::Strongest>(3 * rows);
    case Task::fusion:
      return Fusion::most_bytes(rows, cols) + triangle + workers_.threads() * kFusionStrip * matrix;
    case Task::spectrum: return spectrum(rows);
    case Task::axes: return matrix + spectrum(order);
    case Task::distances: return 2 * matrix + slab(cols) + triangle;
    case Task::correlations: return matrix + slab(cols) + triangle;
    case Task::edges: return matrix + matrix / 2 + bits;
    case Task::supported_edges: return matrix + matrix / 2 + 2 * bits;
    case Task::low_rank:
      if (order > kLargestEigenproblem) return std::nullopt;
      return matrix + std::max(3 * square, 2 * square + matrix + matrix / 2);
    case Task::overlap: return 3 * bits + triangle;
    case Task::group_sums: return 3 * bits + matrix;
    case Task::gtom_tree: return 3 * bits + slab(rows) + triangle;
    case Task::gene_tests: return panel_bytes(rows, cols) + permuting.item_bytes;
    case Task::svm_fits:
      return panel_bytes(rows, cols) + bytes_of<float>((rows + workers_.threads() * (cols + 48)) * (cols + 32)) +
             permuting.item_bytes;
    case Task::ward: break;
  }
  return triangle + bytes_of<double>(rows * kWardCachedRows);
}

// Each batch reads all the data, so a large matrix needs a large batch. A small one stays in cache.
Index CpuBackend::batch_size(const Workload& workload) const {
  constexpr Index kBytesPerThread = Index{4} << 20;
  constexpr Index kItemsPerThread = 8;
  const Index step = kItemsPerThread * workers_.threads();
  const Index bytes = std::max(kBytesPerThread * workers_.threads(), panel_bytes(workload.rows, workload.cols) / 4);
  return round_up(ceil_div(bytes, workload.permuting.item_bytes + relabelling_bytes(workload.cols)), step);
}

}  // namespace coexkit::cpu
