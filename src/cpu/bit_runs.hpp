#pragma once

#include <coexkit/network.hpp>

#include "core/buffer.hpp"

// Runs of fewer than 64 bits, which may span two words of a row.
namespace coexkit::cpu {

/// Bits past the row's end are zero.
inline BitWord bits_from(const Buffer<BitWord>& bits, Index row, Index first, Index count) {
  const BitWord* words = bits.row(row) + first / kWordBits;
  const Index shift = first % kWordBits;
  BitWord run = words[0] >> shift;
  if (shift + count > kWordBits && first / kWordBits + 1 < bits.cols()) run |= words[1] << (kWordBits - shift);
  return run & ((BitWord{1} << count) - 1);
}

inline void set_bits(BitWord* row, Index first, BitWord run) {
  const Index shift = first % kWordBits;
  row[first / kWordBits] |= run << shift;
  // Two shifts, since one of 64 places is undefined.
  if (const BitWord rest = run >> 1 >> (kWordBits - 1 - shift); rest != 0) row[first / kWordBits + 1] |= rest;
}

}  // namespace coexkit::cpu
