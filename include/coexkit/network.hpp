#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include <coexkit/matrix.hpp>

#pragma GCC visibility push(default)
namespace coexkit {

/// 64 entries of a boolean matrix; column j is bit j % 64 of word j / 64.
using BitWord = std::uint64_t;
inline constexpr Index kWordBits = 64;

/// The words in a row of `size` bits. Rows are padded with zeros to whole cache lines.
[[nodiscard]] constexpr Index words_per_row(Index size) { return (size + 511) / 512 * 8; }

/// An undirected, unweighted network without loops, stored as one bit per ordered pair of genes.
class Network {
 public:
  Network() = default;

  /// `size` genes and no edges.
  explicit Network(Index size) : bits_(size, words_per_row(size), BitWord{0}) {}

  /// Takes over `words_per_row(n)` words for each of n genes: symmetric, with a zero diagonal.
  explicit Network(Matrix<BitWord> bits) : bits_(std::move(bits)) {}

  /// The number of genes.
  [[nodiscard]] Index size() const { return bits_.rows(); }

  /// Adds the edge between two genes. A loop is ignored.
  /// @throws InvalidArgument if a gene is out of range.
  void link(Index a, Index b);

  [[nodiscard]] bool linked(Index a, Index b) const {
    return ((bits_(a, b / kWordBits) >> (b % kWordBits)) & 1U) != 0;
  }

  /// Calls `visit(neighbour)` for each neighbour of `gene`, in rising order.
  template <class Visit>
  void for_each_neighbour(Index gene, const Visit& visit) const {
    Index first = 0;
    for (BitWord word : bits_.row(gene)) {
      for (; word != 0; word &= word - 1) visit(first + std::countr_zero(word));
      first += kWordBits;
    }
  }

  /// The number of neighbours of each gene.
  [[nodiscard]] std::vector<Index> degrees() const;

  [[nodiscard]] Index edge_count() const;

  [[nodiscard]] const Matrix<BitWord>& bits() const { return bits_; }

 private:
  Matrix<BitWord> bits_;
};

}  // namespace coexkit
#pragma GCC visibility pop
