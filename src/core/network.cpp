#include <coexkit/network.hpp>

#include "core/refuse.hpp"

namespace coexkit {

void Network::link(Index a, Index b) {
  if (a < 0 || b < 0 || a >= size() || b >= size()) {
    refuse("cannot link genes {} and {}: the network's genes are 0 to {}", a, b, size() - 1);
  }
  if (a == b) return;
  bits_(a, b / kWordBits) |= BitWord{1} << (b % kWordBits);
  bits_(b, a / kWordBits) |= BitWord{1} << (a % kWordBits);
}

std::vector<Index> Network::degrees() const {
  std::vector<Index> degrees(size());
  for (Index gene = 0; gene < size(); ++gene) {
    for (const BitWord word : bits_.row(gene)) {
      if (word != 0) degrees[gene] += std::popcount(word);
    }
  }
  return degrees;
}

Index Network::edge_count() const {
  Index ends = 0;
  for (const Index degree : degrees()) ends += degree;
  return ends / 2;
}

}  // namespace coexkit
