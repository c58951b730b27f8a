#include "report/phrases.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/encoding.hpp"

namespace coexkit::report {

std::string with_commas(Index number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string rounded(double value) {
  if (std::isnan(value)) return "NA";
  const double size = std::abs(value);
  return size >= 100 && size < 1e9 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::string p_value(double p) { return std::isnan(p) ? "NA" : fmt::format("{:.2g}", p); }

std::string listed(std::span<const std::string> items, std::size_t most) {
  if (items.size() < 2) return items.empty() ? "none" : items.front();
  if (items.size() > most) {
    return fmt::format("{} and {} more", fmt::join(items.first(most), ", "),
                       with_commas(std::ssize(items.subspan(most))));
  }
  return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

std::string shortened(std::string_view text, std::size_t most) {
  return fmt::format("{}{}", io::start_of(text, most), text.size() > most ? "…" : "");
}

}  // namespace coexkit::report
