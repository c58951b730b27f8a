#pragma once

#include <fast_float/fast_float.h>

#include <charconv>
#include <optional>
#include <string_view>

#include <coexkit/io/read.hpp>

#include "io/cells.hpp"

namespace coexkit::io {

constexpr char character_of(DecimalMark mark) { return mark == DecimalMark::point ? '.' : ','; }

/// Parses the plain number that starts `text`, and gives its length; 0 if there is none.
inline std::size_t parse_leading_number(std::string_view text, DecimalMark mark, double& value) {
  const fast_float::parse_options options(fast_float::chars_format::general, character_of(mark));
  const auto [end, error] = fast_float::from_chars_advanced(text.data(), text.data() + text.size(), value, options);
  return error == std::errc() ? end - text.data() : 0;
}

/// A whole cell of digits alone.
inline std::optional<Index> parse_count(std::string_view cell) {
  Index count = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), count);
  const bool is_count = error == std::errc() && end == cell.data() + cell.size() && count >= 0;
  return is_count ? std::optional(count) : std::nullopt;
}

/// Is this one of the usual ways to write a missing value?
bool is_missing(std::string_view cell);

/// A whole cell as people write it, perhaps signed or grouped in thousands. NaN if missing; none if it is text.
std::optional<double> parse_number(std::string_view cell, DecimalMark mark);

/// Under either decimal mark.
bool is_number(std::string_view cell);

/// Neither a number nor a gap.
inline bool is_text(std::string_view cell) { return !is_missing(cell) && !is_number(cell); }

}  // namespace coexkit::io
