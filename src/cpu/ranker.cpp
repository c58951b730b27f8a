#include "cpu/ranker.hpp"

#include <algorithm>
#include <bit>

#include "formulas/correlation.hpp"

namespace coexkit::cpu {
namespace {

// Integers in the order of the doubles. Adding 0 turns -0 into +0.
std::uint64_t ordered_bits(double value) {
  const auto bits = std::bit_cast<std::int64_t>(value + 0.0);
  return static_cast<std::uint64_t>(bits ^ (bits >> 63)) ^ (bits < 0 ? 0 : std::uint64_t{1} << 63);
}

}  // namespace

Ranker::Ranker(Index count) : place_bits_(std::bit_ceil(static_cast<std::uint64_t>(count)) - 1), keys_(count) {}

// A key is a value whose last bits give way to its place. Only values that agree in the rest need a second look.
void Ranker::sort_places(const double* row) {
  for (std::size_t k = 0; k < keys_.size(); ++k) keys_[k] = (ordered_bits(row[k]) & ~place_bits_) | k;
  sorter_(keys_.data(), keys_.size(), hwy::SortAscending());
  const auto value_of = [&](std::uint64_t key) { return row[key & place_bits_]; };
  const auto are_alike = [&](std::uint64_t a, std::uint64_t b) { return (a ^ b) <= place_bits_; };
  for (auto first = keys_.begin(); (first = std::adjacent_find(first, keys_.end(), are_alike)) != keys_.end();) {
    const auto last = std::find_if(first, keys_.end(), [&](std::uint64_t key) { return !are_alike(key, *first); });
    if (!std::ranges::is_sorted(first, last, {}, value_of)) std::ranges::sort(first, last, {}, value_of);
    first = last;
  }
}

void Ranker::rank(double* row) {
  sort_places(row);
  const auto value_at = [&](Index k) -> double& { return row[keys_[k] & place_bits_]; };
  for (Index begin = 0, end = 0; begin < std::ssize(keys_); begin = end) {
    while (end < std::ssize(keys_) && value_at(end) == value_at(begin)) ++end;
    for (Index k = begin; k < end; ++k) value_at(k) = formulas::mean_rank(begin, end);
  }
}

}  // namespace coexkit::cpu
