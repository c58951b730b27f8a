#include <algorithm>
#include <optional>

#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "io/cells.hpp"
#include "io/headings.hpp"
#include "io/parse.hpp"

namespace coexkit::io {
namespace {

template <class Test>
std::optional<Index> first_column(const TextTable& table, const Test& test) {
  const auto found = std::ranges::find_if(table.columns, test);
  return found == table.columns.end() ? std::nullopt : std::optional(found - table.columns.begin());
}

std::optional<Index> gene_column(const TextTable& table) {
  const auto is_gene = [](const std::string& heading) {
    return lower_case(heading) == "gene" || heading == "preferred_name";
  };
  const auto is_symbol = [](const std::string& heading) {
    return is_gene_heading(heading) && lower_case(heading).contains("symbol");
  };
  if (const auto column = first_column(table, is_gene)) return column;
  if (const auto column = first_column(table, is_symbol)) return column;
  return table.columns.size() == 2 ? std::optional<Index>(1) : std::nullopt;
}

// One slash may belong to a name.
std::size_t end_of_gene(std::string_view genes, std::size_t place) {
  while (place < genes.size() && !std::string_view(",;|").contains(genes[place]) && genes.substr(place, 2) != "//")
    ++place;
  return place;
}

// Annotations list a probe's genes as "A /// B" or with other marks, and give none as dashes.
void add_genes(std::vector<Probe>& probes, const std::string& probe, std::string_view genes) {
  for (std::size_t begin = 0; begin <= genes.size();) {
    const std::size_t end = end_of_gene(genes, begin);
    const std::string_view gene = trimmed(genes.substr(begin, end - begin));
    probes.push_back({probe, std::string(gene.find_first_not_of('-') == std::string_view::npos ? "" : gene)});
    begin = end == genes.size() ? end + 1 : std::min(genes.find_first_not_of('/', end + 1), genes.size());
  }
}

}  // namespace

std::vector<Probe> probes_in(TextTable table) {
  const std::optional<Index> genes = gene_column(table);
  const Index names = first_column(table, is_probe_heading).value_or(0);
  if (!genes || genes == names) {
    refuse("{} needs the columns 'probe' and 'gene'; its {} columns are {}", table.name, table.columns.size(),
           some_of(table.columns));
  }
  // A table of two columns may have no header. If it has one, that matches no probe.
  if (table.columns.size() == 2 && !is_probe_heading(table.columns[names])) table.rows.push_back(table.columns);
  std::vector<Probe> probes;
  for (const std::vector<std::string>& row : table.rows) add_genes(probes, row[names], row[*genes]);
  return probes;
}

}  // namespace coexkit::io
