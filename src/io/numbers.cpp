#include "io/numbers.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <array>
#include <string>

#include "core/arithmetic.hpp"

namespace coexkit::io {
namespace {

constexpr std::string_view kDigits = "0123456789";

// Removes the separators from 1,234,567 or 1 234 567, but not from 1,23 or 0,123.
void ungroup(std::string& text, char separator) {
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  std::size_t place = text.find_first_not_of(kDigits, first);
  if (place == std::string::npos || place == first || place > first + 3 || text[first] == '0') return;
  while (place < text.size() && text[place] == separator &&
         std::min(text.find_first_not_of(kDigits, place + 1), text.size()) == place + 4) {
    text.erase(place, 1);
    place += 3;
  }
}

}  // namespace

bool is_missing(std::string_view cell) {
  constexpr auto kSpellings = std::to_array<std::string_view>({"",
                                                               "na",
                                                               "n/a",
                                                               "n.a.",
                                                               "#n/a",
                                                               "#na",
                                                               "#nv",
                                                               "<na>",
                                                               "na_real_",
                                                               "nan",
                                                               "-nan",
                                                               "null",
                                                               "#null!",
                                                               "\\n",
                                                               "nil",
                                                               "none",
                                                               "missing",
                                                               "nd",
                                                               "n.d.",
                                                               ".",
                                                               "-",
                                                               "--",
                                                               "---",
                                                               "'--",
                                                               "?",
                                                               "\u2013",
                                                               "\u2014",
                                                               "[not available]",
                                                               "[not applicable]",
                                                               "[not evaluated]",
                                                               "[unknown]",
                                                               "[discrepancy]"});
  return std::ranges::any_of(kSpellings, [&](std::string_view spelling) {
    return cell.size() == spelling.size() && boost::iequals(cell, spelling, std::locale::classic());
  });
}

std::optional<double> parse_number(std::string_view cell, DecimalMark mark) {
  double value = 0;
  if (is_missing(cell)) return kNan;
  if (parse_leading_number(cell, mark, value) == cell.size()) return value;

  constexpr std::size_t kLongestTyped = 100;
  if (cell.size() > kLongestTyped) return std::nullopt;
  std::string text(cell.substr(cell.starts_with('+') ? 1 : 0));
  boost::replace_first(text, "\u2212", "-");
  for (const char* space : {"\u00A0", "\u202F"}) boost::replace_all(text, space, " ");
  for (const char separator : {mark == DecimalMark::point ? ',' : '.', ' ', '\''}) ungroup(text, separator);
  if (!text.empty() && parse_leading_number(text, mark, value) == text.size()) return value;
  return std::nullopt;
}

bool is_number(std::string_view cell) {
  return !is_missing(cell) && (parse_number(cell, DecimalMark::point) || parse_number(cell, DecimalMark::comma));
}

}  // namespace coexkit::io
