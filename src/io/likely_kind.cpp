#include <algorithm>
#include <ranges>
#include <set>

#include "io/gct.hpp"
#include "io/geo.hpp"
#include "io/headings.hpp"
#include "io/network_layout.hpp"
#include "io/parse.hpp"

namespace coexkit::io {
namespace {

constexpr std::size_t kRowsThatTellTheKind = 1000;

// Do the names of the second column come back in the first, as those of a network do?
bool columns_share_names(const Table& table) {
  std::set<std::string> firsts;
  std::set<std::string> seconds;
  for (const Row& row : table.rows() | std::views::take(kRowsThatTellTheKind)) {
    Cells cells(row.text, table.delimiter());
    firsts.insert(cells.take());
    seconds.insert(cells.take());
  }
  return std::ranges::any_of(seconds,
                             [&](const std::string& name) { return !name.empty() && firsts.contains(name); });
}

FileKind kind_by_columns(const Table& table) {
  // Xena heads the genes of a matrix "sample", so only a narrow table is told by that heading.
  constexpr Index kWidestNumericTable = 8;
  const std::span<const Row> rows = table.from_header();
  const std::vector<ColumnEvidence> columns = gather_evidence(table, rows.front(), rows.subspan(1));
  if (columns.size() < 2) return FileKind::list;
  const std::span rest = std::span(columns).subspan(1);
  const Index numeric = std::ranges::count_if(rest, &ColumnEvidence::has_numbers);
  const Index wordy = std::ranges::count_if(rest, [](const ColumnEvidence& column) {
    return column.has_words && !is_annotation_heading(column.heading);
  });
  const bool has_whole_rows = std::ranges::all_of(
      sample_of(rows), [&](const Row& row) { return table.cells_of(row).size() + 1 >= columns.size(); });

  if (columns.size() <= 3 && !is_sample_heading(columns[0].heading) && !is_gene_heading(columns[0].heading) &&
      columns[0].has_words == columns[1].has_words && columns_share_names(table))
    return FileKind::network;
  if (numeric == 0 && !has_whole_rows && !is_sample_heading(columns[0].heading)) return FileKind::sets;
  const bool lists_samples = is_sample_heading(columns[0].heading) && (wordy > 0 || numeric <= kWidestNumericTable);
  return numeric > 2 * wordy && !lists_samples ? FileKind::matrix : FileKind::table;
}

}  // namespace

FileKind likely_kind(const Table& table) {
  const std::filesystem::path extension = plain_name(table.path()).extension();
  if (is_geo_series(table) || is_gct(table)) return FileKind::matrix;
  if (is_cls(table)) return FileKind::table;
  if (extension == ".gmt") return FileKind::sets;
  if (extension == ".sif" || extension == ".adjlist" || has_edge_header(table)) return FileKind::network;
  return table.rows().size() == 1 ? FileKind::list : kind_by_columns(table);
}

}  // namespace coexkit::io
