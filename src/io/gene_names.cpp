#include "io/gene_names.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>

#include "core/lists.hpp"
#include "core/name_index.hpp"
#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "io/numbers.hpp"
#include "prepare/rows.hpp"

namespace coexkit::io {
namespace {

bool is_gap(double value) { return std::isnan(value); }

// A row of nothing but gaps comes last. Ties go by the values, so that the order of the rows does not count.
bool is_higher(std::span<const double> row, std::span<const double> other) {
  const auto level = [](std::span<const double> own) {
    return std::ranges::all_of(own, is_gap) ? -std::numeric_limits<double>::infinity() : mean_of(own);
  };
  const auto is_less = [](double a, double b) { return std::is_lt(std::strong_order(a, b)); };
  return level(row) != level(other) ? level(row) > level(other)
                                    : std::ranges::lexicographical_compare(other, row, is_less);
}

// The result goes into the first of the rows. A sum is missing if a term is, and a mean only if all are.
void merge_rows(Matrix<double>& values, std::span<const Index> rows, Repeats rule) {
  const std::span<double> first = values.row(rows.front());
  if (rule == Repeats::highest) {
    for (const Index row : rows.subspan(1)) {
      if (is_higher(values.row(row), first)) std::ranges::copy(values.row(row), first.begin());
    }
    return;
  }
  for (Index j = 0; j < values.cols(); ++j) {
    double sum = 0;
    double terms = 0;
    for (const Index row : rows) {
      if (rule == Repeats::mean && is_gap(values(row, j))) continue;
      sum += values(row, j);
      ++terms;
    }
    first[j] = rule == Repeats::mean ? sum / terms : sum;
  }
}

// 2-Sep-21 becomes 0-m-0: a run of digits is 0, a month that gene names give is m, and any separator is a dash.
std::string shape_of(std::string_view name) {
  constexpr auto kMonths = std::to_array<std::string_view>(
      {"feb", "mar", "mrz", "apr", "sept", "sep", "oct", "okt", "nov", "dec", "dez"});
  const std::string text = lower_case(name);
  std::string shape;
  for (std::string_view rest = text; !rest.empty();) {
    const auto* month = std::ranges::find_if(kMonths, [&](std::string_view own) { return rest.starts_with(own); });
    const bool is_digit = rest.front() >= '0' && rest.front() <= '9';
    if (month == kMonths.end() && !is_digit && !std::string_view("-/. ").contains(rest.front())) break;
    char kind = is_digit ? '0' : '-';
    if (month != kMonths.end()) kind = 'm';
    if (!shape.ends_with(kind)) shape += kind;
    rest.remove_prefix(kind == 'm' ? month->size() : 1);
    if (rest.empty() || rest == " 00:00:00") return shape;
  }
  return "";
}

bool looks_like_date(std::string_view name) {
  constexpr std::size_t kShortestWithYear = 8;
  constexpr std::size_t kLongest = 19;
  if (name.size() > kLongest || name.find_first_of("-/. ") == std::string_view::npos) return false;
  const std::string shape = shape_of(name);
  return shape == "0-m" || shape == "m-0" || shape == "0-m-0" ||
         (shape == "0-0-0" && name.size() >= kShortestWithYear);
}

// Excel's number for a day from 2000 to 2040.
bool is_day_number(std::string_view name) {
  const Index day = parse_count(name).value_or(0);
  return day >= 36'526 && day <= 51'501;
}

}  // namespace

std::optional<std::pair<Index, Index>> first_repeat(std::span<const std::string> names) {
  const NameIndex index(names);
  for (Index k = 0; k < std::ssize(names); ++k) {
    if (const Index first = index.find(names[k]).value_or(k); first != k) return std::pair(first, k);
  }
  return std::nullopt;
}

void merge_repeats(Expression& matrix, Repeats rule, Source& source) {
  const NameIndex index(matrix.genes);
  std::vector<Index> kept;
  std::map<Index, std::vector<Index>> repeats;
  for (Index row = 0; row < std::ssize(matrix.genes); ++row) {
    if (const Index first = index.find(matrix.genes[row]).value_or(row); first == row) {
      kept.push_back(row);
    } else {
      repeats.try_emplace(first, 1, first).first->second.push_back(row);
    }
  }
  if (repeats.empty()) return;
  std::vector<std::string> names;
  for (const auto& [first, rows] : repeats) names.push_back(matrix.genes[first]);
  if (rule == Repeats::refuse)
    refuse("{} names {} genes more than once ({})", source.path.string(), names.size(), some_of(names));
  constexpr auto kOutcomes = std::to_array({"the row with the highest mean", "the sum", "the mean"});
  warn_of(source.warnings, names,
          fmt::format("genes that {} repeats, of which --repeats keeps {}", source.path.string(),
                      kOutcomes.at(std::to_underlying(rule))));

  for (const auto& [first, rows] : repeats) merge_rows(matrix.values, rows, rule);
  for (Index k = 0; k < std::ssize(kept); ++k) {
    if (kept[k] != k) std::ranges::copy(matrix.values.row(kept[k]), matrix.values.row(k).begin());
  }
  const Index cols = matrix.values.cols();
  matrix.values = {std::ssize(kept), cols, std::move(matrix.values).release()};
  matrix.genes = picked(matrix.genes, kept);
}

void warn_of_dates(std::span<const std::string> genes, Source& source) {
  // Where other names are numbers too, they are Entrez ids.
  const bool has_ids = std::ranges::any_of(
      genes, [](const std::string& name) { return parse_count(name).has_value() && !is_day_number(name); });
  std::vector<std::string> dates;
  std::ranges::copy_if(genes, std::back_inserter(dates), [&](const std::string& name) {
    return looks_like_date(name) || (!has_ids && is_day_number(name));
  });
  warn_of(source.warnings, dates,
          fmt::format("gene names in {} that look like dates, as a spreadsheet makes of SEPT2 or MARCH1",
                      source.path.string()));
}

}  // namespace coexkit::io
