#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/page.hpp"

// The parts of the report of an ego search.
namespace coexkit::report {

/// A search, with the names that it refers to. Genes are rows of the matrix.
class ShownEgonet {
 public:
  ShownEgonet(const Comparison& compared, const EgonetResult& found, const EgonetOptions& options);

  [[nodiscard]] const std::string& ego_of(const EgoModule& module) const {
    return comparison.expression.genes[module.genes.front()];
  }
  [[nodiscard]] bool is_valid_test() const { return method.test == EgoTest::search; }
  [[nodiscard]] double p_of(const EgoModule& module) const {
    return is_valid_test() ? module.p_family : module.q_fixed;
  }

  /// Of a gene in the network.
  [[nodiscard]] const NetworkGene& gene_at(Index row) const { return *in_network_[row]; }
  /// The network among some of its genes.
  [[nodiscard]] Graph graph_of(std::span<const Index> rows) const;

  const Comparison& comparison;
  const EgonetResult& result;
  const EgonetOptions& method;
  std::vector<Index> distinct;  ///< The significant modules that repeat no other.

 private:
  std::vector<const NetworkGene*> in_network_;
};

/// The section that draws each distinct module.
void add_module_figures(Page& page, const ShownEgonet& shown);

}  // namespace coexkit::report
