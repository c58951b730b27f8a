#pragma once

#include <fmt/compile.h>

#include <array>
#include <cmath>
#include <concepts>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <coexkit/context.hpp>

#include "io/cells.hpp"
#include "io/names.hpp"

#pragma GCC visibility push(default)
namespace coexkit::io {

/// Tab-separated rows as they are being formatted.
class Rows {
 public:
  /// Starts each row from now on with this cell.
  void lead_with(std::string_view cell) {
    lead_.clear();
    append_text_cell(lead_, cell);
    lead_ += '\t';
  }

  /// Adds cells to the row in progress.
  template <class... Cell>
  void add(const Cell&... cells) {
    if (text_.empty() || text_.back() == '\n') text_ += lead_;
    ((append(cells), text_ += '\t'), ...);
  }

  /// Adds the last cells of a row.
  template <class... Cell>
  void finish(const Cell&... cells) {
    add(cells...);
    text_.back() = '\n';
  }

  [[nodiscard]] std::string& text() { return text_; }

 private:
  void append(std::string_view text) { append_text_cell(text_, text); }
  void append(Named auto value) { text_ += name_of(value); }
  void append(std::same_as<bool> auto value) { text_ += value ? "TRUE" : "FALSE"; }

  void append(std::signed_integral auto value) { append_digits(value); }
  void append(std::floating_point auto value) {
    if (std::isnan(value)) {
      text_ += "NA";
    } else if (!std::signbit(value) && value < 1e7 && value == static_cast<int>(value)) {
      // Counts and zeros fill whole matrices, and have the same digits as integers.
      append_digits(static_cast<int>(value));
    } else {
      append_digits(value);
    }
  }

  void append_digits(auto value) {
    std::array<char, 32> digits;
    text_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value) - digits.data());
  }

  std::string text_;
  std::string lead_;
};

/// @throws InvalidArgument unless there are as many names as are needed.
void check_name_count(std::span<const std::string> names, Index needed);

/// The body of a table: `format(k, rows)` adds the rows of item k, which come to about `cells_per_item`.
struct TableBody {
  Index items = 0;
  std::function<void(Index, Rows&)> format;
  Index cells_per_item = 4;
};

struct Contents {
  std::vector<std::string> header;
  TableBody body;
};

/// Writes a table, formatting its items on all threads and holding only a few megabytes at a time.
/// @throws Error if the disk refuses.
void write_table(Context& context, const std::filesystem::path& path, std::span<const std::string> header,
                 const TableBody& body);

inline void write_table(Context& context, const std::filesystem::path& path,
                        std::initializer_list<std::string> header, const TableBody& body) {
  write_table(context, path, std::span(header), body);
}

inline void write_table(Context& context, const std::filesystem::path& path, const Contents& contents) {
  write_table(context, path, contents.header, contents.body);
}

}  // namespace coexkit::io
#pragma GCC visibility pop
