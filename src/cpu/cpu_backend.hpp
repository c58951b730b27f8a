#pragma once

#include "core/backend.hpp"
#include "core/workers.hpp"

namespace coexkit::cpu {

/// Highway kernels on OpenMP threads, with BLAS and LAPACK for general dense algebra.
/// Each operation is defined in the file of its name, as in cuda/.
class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(const Workers& workers) : workers_(workers) {}

  [[nodiscard]] std::string id() const override { return "cpu"; }
  [[nodiscard]] std::optional<Index> least_memory(const Workload& workload) const override;
  [[nodiscard]] Index batch_size(const Workload& workload) const override;

  void standardise(Buffer<double>& rows, Correlation correlation) override;
  SymmetricMatrix<double> correlations(const Buffer<double>& unit_rows) override;
  Buffer<double> product(const Factor& left, const Factor& right) override;
  Eigenpairs top_eigenpairs(Buffer<double> symmetric, Index count) override;
  Thresholded threshold(const Buffer<double>& unit_rows, const ThresholdRequest& request) override;
  std::vector<formulas::Strongest> best_partners(const Buffer<double>& rows, bool absolute) override;
  Buffer<BitWord> boolean_product(const Buffer<BitWord>& edges, const Buffer<BitWord>& reach) override;
  SymmetricMatrix<double> overlap(const Neighbourhoods& neighbourhoods) override;
  Matrix<double> group_sums(const Neighbourhoods& neighbourhoods, std::span<const Index> groups,
                            Index count) override;
  SquaredDistances squared_distances(const Neighbourhoods& neighbourhoods, WardOn ward_on) override;
  SquaredDistances squared_distances(SymmetricMatrix<double> distances) override;
  SymmetricMatrix<double> distances_among(const SquaredDistances& distances,
                                          std::span<const Index> points) override;
  std::vector<Join> ward(SquaredDistances distances, Crowd crowd) override;
  void fusion_step(Fusion& fusion) override;

  Relabellings relabel(const RelabelPlan& plan, IndexRange range) override;
  TStatistics t_statistics(const GenePanels& genes, const Relabellings& batch, const TRequest& request) override;
  Buffer<double> module_correlations(const ModuleColumns& modules, const Relabellings& batch) override;
  GeneRanks rank_genes(const GeneGraph& graph, const TStatistics& tests, const RankRequest& request) override;
  SvmOutcomes score_svm(const Buffer<float>& values, const Relabellings& batch, const SvmRequest& request) override;
  BatchTally tally(const Buffer<double>& statistics, const TallyRequest& request) override;

 private:
  Storage to_device(Storage host) override { return host; }
  Storage to_host(Storage device) override { return device; }

  const Workers& workers_;
};

/// The most columns that are packed at once for a product in double: a block of rows then stays in L2.
inline constexpr Index kSlabDepth = 512;

/// The columns, or rows, that fusion works on at once: two cache lines.
inline constexpr Index kFusionStrip = 16;

/// Rows of the distance matrix that Ward keeps whole.
inline constexpr Index kWardCachedRows = 16;

template <class T>
Buffer<T> allocate(Index rows, Index cols) {
  return {rows, cols, Storage(bytes_of<T>(rows * cols))};
}

/// The CPU keeps squared distances as a lower triangle.
inline SquaredDistances as_squared_distances(SymmetricMatrix<double> squares) {
  const Index size = squares.size();
  return {size, {1, triangle_size(size), std::move(squares).release()}};
}

}  // namespace coexkit::cpu
