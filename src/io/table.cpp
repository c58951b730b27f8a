#include "io/table.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <ranges>

#include "io/numbers.hpp"

namespace coexkit::io {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::string_view kDelimiters = "\t;, ";  // By precedence: a TSV file may hold all the others.

constexpr auto kDelimiterNames = std::to_array({"tab", "semicolon", "comma", "space"});

// GEO's tables of platforms start with such lines.
bool is_comment(const Row& row) {
  const std::string_view text = row.text;
  return text.starts_with('#') || text.starts_with('^') || text.starts_with("!Annotation_") ||
         text.starts_with("!Platform_") || text.starts_with("!platform_");
}

// A quoted cell may hold line breaks. A quote inside a cell, as in 5" disk, opens nothing.
std::size_t end_of_row(std::string_view text, char newline) {
  std::size_t end = std::min(text.find(newline), text.size());
  if (text.starts_with('#') || text.starts_with('!')) return end;
  for (std::size_t quote = text.substr(0, end).find('"'); quote != kNowhere;) {
    std::size_t next = quote + 1;
    if (quote == 0 || kDelimiters.substr(0, 3).contains(text[quote - 1])) {
      const std::size_t length = end_of_quoted(text.substr(quote));
      if (length == kNowhere) return kNowhere;
      next = quote + length;
      if (next > end) end = std::min(text.find(newline, next), text.size());
    }
    quote = text.substr(0, end).find('"', next);
  }
  return end;
}

}  // namespace

std::vector<Row> sample_of(std::span<const Row> rows) {
  constexpr Index kSampledRows = 16;
  std::vector<Row> some;
  const Index count = std::ranges::count_if(rows, std::not_fn(is_comment));
  Index seen = 0;
  for (const Row& row : rows | std::views::reverse) {
    if (!is_comment(row) && seen++ % (1 + count / kSampledRows) == 0) some.push_back(row);
  }
  return some;
}

Table::Table(TextFile file, Spaces spaces, const Allowance& allowance) : file_(std::move(file)) {
  split_rows(allowance);
  if (std::ranges::all_of(rows_, is_comment)) refuse("{} is empty, but for blank lines and comments", path());
  choose_delimiter(spaces);
  check_widths(delimiter_);
  drop_comments();
  if (!file_.source.format.contains("Excel"))
    note_format(file_.source, fmt::format("{}-separated", kDelimiterNames.at(kDelimiters.find(delimiter_))));
}

void Table::split_rows(const Allowance& allowance) {
  std::string_view rest = file_.text;
  // Excel for Mac has ended lines with a carriage return alone.
  const char newline = rest.find('\n') < rest.find_last_not_of("\r\n") ? '\n' : '\r';
  for (Index line = 1; !rest.empty(); ++line) {
    const std::size_t end = end_of_row(rest, newline);
    if (end == kNowhere) refuse_at({rest, line}, "a quote (\") opens here and never closes");
    const std::string_view text = rest.substr(0, end);
    if (text.find_first_not_of("\t;, \r\n\"\x1A") != kNowhere && !text.starts_with("```")) {
      if (std::ssize(rows_) == kMostRows) refuse("{} has over {} rows, which is the limit", path(), kMostRows);
      // The list is about to double, while its old copy is still held.
      if (rows_.size() == rows_.capacity())
        allowance.require(file_.source.path, std::ssize(file_.text), 3 * std::ssize(rows_), sizeof(Row));
      rows_.push_back({text.substr(0, text.find_last_not_of("\r\n") + 1), line});
    }
    for (std::size_t k = text.find(newline); k != kNowhere; k = text.find(newline, k + 1)) ++line;
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
}

void Table::choose_delimiter(Spaces spaces) {
  const std::vector<Row> some = sample_of(rows_);
  const auto widths_with = [&](char delimiter) {
    std::vector<Index> widths(some.size());
    for (const auto [row, width] : std::views::zip(some, widths)) {
      for (Cells cells(row.text, delimiter); !cells.done(); cells.next()) ++width;
    }
    return widths;
  };
  const auto is_even = [](const std::vector<Index>& widths) {
    return widths.front() > 1 && 4 * std::ranges::count(widths, widths.front()) > 3 * std::ssize(widths);
  };
  for (const char candidate : kDelimiters.substr(0, spaces == Spaces::separate ? 4 : 3)) {
    const std::vector<Index> widths = widths_with(candidate);
    if (2 * std::ranges::count(widths, 1) >= std::ssize(some)) continue;
    // featureCounts lists a gene's exons with semicolons, and a spreadsheet saves that as CSV without quotes.
    if (candidate == ';' && !is_even(widths) && is_even(widths_with(','))) continue;
    delimiter_ = candidate;
    return;
  }
}

char Table::first_delimiter_in_use() const {
  for (const char candidate : kDelimiters) {
    if (std::ranges::any_of(rows_, [&](const Row& row) { return row.text.contains(candidate); })) {
      check_widths(candidate);
      return candidate;
    }
  }
  return delimiter_;
}

void Table::check_widths(char delimiter) const {
  for (const Row& row : rows_) {
    if (std::ssize(row.text) < kMostColumns) continue;
    Index count = 0;
    for (Cells cells(row.text, delimiter); !cells.done(); cells.next()) {
      if (++count > kMostColumns) refuse_at(row, "there are over {} cells, which is the limit", kMostColumns);
    }
  }
}

Index Table::filled_cells(const Row& row) const {
  return std::ranges::count_if(cells_of(row), [](const std::string& cell) { return !cell.empty(); });
}

Index Table::usual_width() const {
  std::vector<Index> widths;
  for (const Row& row : sample_of(rows_)) widths.push_back(filled_cells(row));
  std::ranges::sort(widths);
  return widths[widths.size() / 2];
}

void Table::drop_comments() {
  // cBioPortal's four lines of comments are cells too, so a spreadsheet may quote or move them. One such row is a
  // header. Other columns count only beside its line of types, since data may hold errors such as #N/A.
  const auto is_marked = [](const std::string& cell) { return cell.starts_with('#'); };
  const auto has_type = [](const std::string& cell) { return cell == "#STRING" || cell == "#NUMBER"; };
  const bool may_have_moved = rows_.size() > 2 && std::ranges::any_of(cells_of(rows_[2]), has_type);
  const auto past_block = std::ranges::find_if_not(rows_, [&](const Row& row) {
    const std::vector<std::string> cells = cells_of(row);
    return may_have_moved ? std::ranges::any_of(cells, is_marked) : is_marked(cells.front());
  });
  if (past_block - rows_.begin() > 1 && past_block != rows_.end() &&
      !std::all_of(rows_.begin(), past_block, is_comment))
    rows_.erase(rows_.begin(), past_block);

  if (std::ranges::none_of(rows_, is_comment)) return;
  const Index width = usual_width();
  const auto is_wide = [&](const Row& row) { return width > 1 && filled_cells(row) + 1 >= width; };

  // NumPy, NCBI and STRING write the header itself as a comment, straight above the numbers.
  const auto heads = [&](const Row& comment, const Row& row) {
    const std::vector<std::string> cells = cells_of(row);
    const Index numbers = std::ranges::count_if(cells, is_number);
    return comment.text.starts_with('#') && is_wide(comment) &&
           (numbers + 1 >= width || comment.text.starts_with("#string_protein_id"));
  };
  auto body = std::ranges::find_if_not(rows_, is_comment);
  if (body != rows_.begin() && !text().starts_with("#1.") && heads(body[-1], *body))
    (--body)->text.remove_prefix(1);
  const auto is_left_out = [&](const Row& row) { return is_comment(row) && is_wide(row); };
  if (const auto first = std::find_if(body, rows_.end(), is_left_out); first != rows_.end()) {
    warn("rows of {} left out for starting with # (the first is line {}): {}", path(), first->line,
         std::count_if(first, rows_.end(), is_left_out));
  }
  std::erase_if(rows_, is_comment);
}

std::span<const Row> Table::from_header() const {
  const Index width = usual_width();
  // pandas leaves the heading of its row names blank.
  const auto is_header = [&](const Row& row) {
    const Index filled = filled_cells(row);
    return 2 * filled > width || (filled + 1 == width && cells_of(row).front().empty());
  };
  const auto header = std::ranges::find_if(rows_, is_header);
  return {header == rows_.end() ? rows_.begin() : header, rows_.end()};
}

bool Table::has_unheaded_row_names(std::span<const Row> from_header) const {
  const std::size_t width = cells_of(from_header.front()).size();
  const std::vector<Row> some = sample_of(from_header.subspan(1));
  return !some.empty() &&
         std::ranges::all_of(some, [&](const Row& row) { return cells_of(row).size() == width + 1; }) &&
         std::ranges::any_of(some, [&](const Row& row) { return !cells_of(row).back().empty(); });
}

}  // namespace coexkit::io
