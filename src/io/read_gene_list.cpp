#include "io/gene_names.hpp"
#include "io/headings.hpp"
#include "io/numbers.hpp"
#include "io/parse.hpp"

namespace coexkit::io {
namespace {

// As a matrix's sample names do.
bool heads_values(const std::vector<std::string>& first, const std::vector<std::string>& second) {
  return second.size() > 1 && is_number(second.back()) &&
         (first.size() + 1 == second.size() || is_text(first.back()));
}

}  // namespace

std::vector<std::string> parse_gene_list(Table& table) {
  std::vector<std::string> names;
  if (table.rows().size() == 1) {
    names = table.cells_of(table.rows().front());
  } else {
    // R and pandas write row numbers first, under a blank heading.
    const std::vector<std::string> header = table.cells_of(table.rows().front());
    const bool is_numbered =
        header.size() > 1 && header[0].empty() && (header[1] == "x" || is_gene_heading(header[1]));
    const bool has_header = is_numbered || heads_values(header, table.cells_of(table.rows()[1]));
    for (const Row& row : table.rows().subspan(has_header ? 1 : 0)) {
      Cells cells(row.text, table.delimiter());
      if (is_numbered) cells.take();
      names.push_back(cells.take());
    }
  }
  std::erase(names, "");
  if (!names.empty() && is_gene_heading(names.front())) names.erase(names.begin());
  warn_of_dates(names, table.source());
  return names;
}

}  // namespace coexkit::io
