#include <algorithm>
#include <array>
#include <cmath>

#include <coexkit/io/outcomes.hpp>

#include "core/arithmetic.hpp"
#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "io/mark_finder.hpp"
#include "io/numbers.hpp"

namespace coexkit::io {
namespace {

std::vector<std::string> cells_in(const TextTable& table, std::string_view column) {
  const Index place = table.column(column);
  std::vector<std::string> cells;
  for (const auto& row : table.rows) cells.push_back(row.at(place));
  return cells;
}

DecimalMark mark_of(const std::vector<std::string>& cells, const TextTable& table, std::string_view column) {
  MarkFinder finder;
  for (const std::string& cell : cells) finder.add(cell);
  if (const auto mark = finder.mark()) return *mark;
  refuse("in column '{}' of {}, {}", column, table.name, finder.complaint());
}

// 0, 1 or 2; NaN if it is missing; none if it is no known code.
std::optional<double> code_of(const std::string& cell) {
  constexpr auto kCensored =
      std::to_array<std::string_view>({"false", "f", "no", "n", "alive", "living", "censored"});
  constexpr auto kEvent =
      std::to_array<std::string_view>({"true", "t", "yes", "y", "dead", "deceased", "died", "death", "event"});
  const std::string text = lower_case(cell.substr(0, cell.find(':')));
  if (std::ranges::contains(kCensored, text)) return 0;
  if (std::ranges::contains(kEvent, text)) return 1;
  if (is_missing(text) || text == "unknown" || text == "not reported") return kNan;
  for (const DecimalMark mark : {DecimalMark::point, DecimalMark::comma}) {
    if (const auto code = parse_number(text, mark); code == 0 || code == 1 || code == 2) return code;
  }
  return std::nullopt;
}

}  // namespace

std::vector<double> numbers_in(const TextTable& table, std::string_view column, const ReadOptions& options) {
  const std::vector<std::string> cells = cells_in(table, column);
  const DecimalMark mark = options.decimal ? *options.decimal : mark_of(cells, table, column);
  std::vector<double> numbers;
  for (const std::string& cell : cells) {
    const std::optional<double> number = parse_number(cell, mark);
    if (!number || std::isinf(*number)) {
      refuse("column '{}' of {} has '{}' for '{}'; it must be a number, or blank or NA if unknown", column,
             table.name, cell, table.rows[numbers.size()].front());
    }
    numbers.push_back(*number);
  }
  return numbers;
}

Outcomes outcomes_in(const TextTable& table, std::string_view time, std::string_view event,
                     const ReadOptions& options) {
  const std::vector<double> times = numbers_in(table, time, options);
  std::vector<double> codes;
  for (const std::string& cell : cells_in(table, event)) {
    const std::optional<double> code = code_of(cell);
    if (!code) {
      refuse(
          "column '{}' of {} has '{}' for '{}'; events must be 0 and 1, 1 and 2, FALSE and TRUE, or LIVING and "
          "DECEASED",
          event, table.name, cell, table.rows[codes.size()].front());
    }
    codes.push_back(*code);
  }
  const bool counts_from_one = std::ranges::contains(codes, 2);
  if (counts_from_one && std::ranges::contains(codes, 0))
    refuse("column '{}' of {} has both 0 and 2, so it is unclear which codes are events; recode it as 0 and 1",
           event, table.name);

  Outcomes outcomes;
  if (counts_from_one)
    outcomes.warnings.push_back(fmt::format("column '{}' has 1 and 2, so 2 is taken as the event, as in R", event));
  for (std::size_t row = 0; row < times.size(); ++row)
    outcomes.rows.push_back({std::isnan(codes[row]) ? kNan : times[row], codes[row] == (counts_from_one ? 2 : 1)});
  return outcomes;
}

}  // namespace coexkit::io
