#include <algorithm>

#include "core/arithmetic.hpp"
#include "io/mark_finder.hpp"
#include "io/matrix_layout.hpp"
#include "io/numbers.hpp"
#include "io/short_number.hpp"

namespace coexkit::io {
namespace {

bool may_hold_marks(const Table& table, const MatrixLayout& layout) {
  const auto leading = std::ranges::find(layout.columns, Column::sample) - layout.columns.begin();
  return std::ranges::any_of(layout.rows, [&](const Row& row) {
    Cells cells(row.text, table.delimiter());
    for (Index k = 0; k < leading; ++k) cells.next();
    return cells.rest().contains('.') || cells.rest().contains(table.delimiter() == ',' ? '"' : ',');
  });
}

DecimalMark evident_mark(const Table& table, const MatrixLayout& layout) {
  if (!may_hold_marks(table, layout)) return DecimalMark::point;
  const char delimiter = table.delimiter();
  MarkFinder finder(delimiter == ';');
  const Row* doubtful_row = layout.rows.data();
  for (const Row& row : layout.rows) {
    if (finder.is_done()) break;
    if (finder.doubtful_cell().empty()) doubtful_row = &row;
    Cells cells(row.text, delimiter);
    for (const Column column : layout.columns) {
      if (const std::string cell = cells.take(); column == Column::sample) finder.add(cell);
    }
  }
  if (const auto mark = finder.mark()) return *mark;
  table.refuse_at(*doubtful_row, "{}", finder.complaint());
}

struct RowReader {
  const Table& table;
  const MatrixLayout& layout;
  DecimalMark mark;

  void read(const Row& row, std::string& gene, std::span<double> values) const {
    Cells cells(row.text, table.delimiter());
    std::size_t j = 0;
    // A row that starts with a long number has mostly long ones.
    bool tries_short = character_of(mark) != table.delimiter();
    for (const Column column : layout.columns) {
      if (column == Column::sample) {
        if (cells.done()) refuse_ragged(row);
        if (!tries_short || !read_short(cells, values[j])) {
          tries_short = tries_short && j > 0;
          if (!read_plain(cells, values[j])) values[j] = read_cell(row, cells.take(), layout.samples[j]);
        }
        ++j;
      } else if (column == Column::other) {
        cells.next();
      } else if (std::string name = cells.take(); gene.empty() || (column == Column::gene && !name.empty())) {
        gene = std::move(name);
      }
    }
    while (!cells.done()) {
      if (!cells.take().empty()) refuse_ragged(row);
    }
    if (gene.empty()) table.refuse_at(row, "the row has no name; name it or remove the row");
  }

  bool read_short(Cells& cells, double& value) const {
    const std::size_t length = parse_short_number(cells.rest(), character_of(mark), value);
    return length > 0 && cells.skip_if_ends_at(length);
  }

  // The quick way, for what programs write. A decimal comma is quoted where commas separate cells.
  bool read_plain(Cells& cells, double& value) const {
    const std::size_t length =
        character_of(mark) != table.delimiter() ? parse_leading_number(cells.rest(), mark, value) : 0;
    if (length > 0) return cells.skip_if_ends_at(length);
    value = kNan;
    return cells.rest().starts_with("NA") && cells.skip_if_ends_at(2);
  }

  [[nodiscard]] double read_cell(const Row& row, const std::string& cell, std::string_view sample) const {
    if (const auto value = parse_number(cell, mark)) return *value;
    table.refuse_at(row,
                    "{} in column {} is not a number. Correct it, or write NA if it is missing; "
                    "if the column is not a sample, remove it",
                    shown(cell), shown(sample));
  }

  [[noreturn]] void refuse_ragged(const Row& row) const {
    const std::vector<std::string> cells = table.cells_of(row);
    table.refuse_at(
        row,
        "the row of {} has {} cells, but the header on line {} has {} columns; every row needs one value, "
        "or NA, per sample",
        shown(cells.front()), cells.size(), layout.header.line, layout.columns.size());
  }
};

}  // namespace

Expression read_values(const Table& table, const MatrixLayout& layout, const ReadOptions& options,
                       const Allowance& allowance) {
  const RowReader reader{table, layout, options.decimal ? *options.decimal : evident_mark(table, layout)};
  const Index rows = std::ssize(layout.rows);
  const Index cols = std::ssize(layout.samples);

  // A short row must be reported as that, and not as a matrix too large to hold.
  for (const Row& row : layout.rows) {
    if (std::ssize(row.text) < cols) reader.refuse_ragged(row);
  }
  allowance.require_matrix(table.path(), std::ssize(table.text()), rows, cols);
  Expression result{Matrix<double>(rows, cols), std::vector<std::string>(rows), layout.samples};
  allowance.workers.for_rows(rows, cols,
                             [&](Index i) { reader.read(layout.rows[i], result.genes[i], result.values.row(i)); });
  return result;
}

}  // namespace coexkit::io
