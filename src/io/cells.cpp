#include "io/cells.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/encoding.hpp"

namespace coexkit::io {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

bool looks_like_formula(std::string_view text) {
  const std::size_t start = text.find_first_not_of('\'');
  return start != std::string_view::npos && std::string_view("=+-@\t\r").contains(text[start]);
}

std::string unquoted(std::string_view cell) {
  std::string text;
  for (std::size_t k = 1; k + 1 < cell.size(); k += cell[k] == '"' ? 2 : 1) text += cell[k];
  return std::string(trimmed(text));
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(kNoBreakSpace)))
    text.remove_prefix(is_blank(text.front()) ? 1 : kNoBreakSpace.size());
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(kNoBreakSpace)))
    text.remove_suffix(is_blank(text.back()) ? 1 : kNoBreakSpace.size());
  return text;
}

std::size_t end_of_quoted(std::string_view text) {
  std::size_t quote = text.find('"', 1);
  while (quote != std::string_view::npos && text.substr(quote + 1).starts_with('"'))
    quote = text.find('"', quote + 2);
  return quote == std::string_view::npos ? quote : quote + 1;
}

Cells::Cells(std::string_view row, char delimiter)
    : rest_(delimiter == kSpaces ? trimmed(row) : row), delimiter_(delimiter) {}

std::string_view Cells::next() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
  const std::size_t closed = rest_.starts_with('"') ? end_of_quoted(rest_) : std::string_view::npos;
  const std::size_t end =
      std::min(rest_.find(delimiter_, closed == std::string_view::npos ? 0 : closed), rest_.size());
  const std::string_view cell = trimmed(rest_.substr(0, end));
  skip(end);
  return cell;
}

std::string text_of_cell(std::string_view cell) {
  std::string text =
      cell.starts_with('"') && end_of_quoted(cell) == cell.size() ? unquoted(cell) : std::string(cell);
  if (!is_utf8(text)) text = std::string(trimmed(decoded(text, "WINDOWS-1252").value_or(text)));
  if (text.starts_with('\'') && looks_like_formula(text)) text.erase(0, 1);
  return text;
}

std::vector<std::string> split_cells(std::string_view row, char delimiter) {
  std::vector<std::string> result;
  for (Cells cells(row, delimiter); !cells.done();) result.push_back(cells.take());
  return result;
}

std::string shown(std::string_view cell) {
  constexpr std::size_t kLongest = 40;
  return fmt::format("'{}{}'", start_of(cell, kLongest), cell.size() > kLongest ? "..." : "");
}

void append_text_cell(std::string& row, std::string_view text) {
  // A row that starts with # would read back as a comment.
  const bool quoted = text.starts_with('#') || text.find_first_of("\t\r\n\"") != std::string_view::npos;
  if (quoted) row += '"';
  if (looks_like_formula(text)) row += '\'';
  for (const char c : text) row.append(c == '"' ? 2 : 1, c);
  if (quoted) row += '"';
}

}  // namespace coexkit::io
