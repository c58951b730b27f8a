#include <algorithm>
#include <map>

#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "io/headings.hpp"
#include "io/parse.hpp"

namespace coexkit::io {

GeneGroups gene_groups_in(const TextTable& table, std::string_view column) {
  const Index group_column = table.column(column);
  const auto headed = std::ranges::find_if(table.columns, is_gene_heading);
  const Index name_column = headed == table.columns.end() ? 0 : headed - table.columns.begin();

  GeneGroups result;
  std::map<std::string, std::size_t> places;
  for (const std::vector<std::string>& row : table.rows) {
    if (row[name_column].empty()) continue;
    result.genes.push_back(row[name_column]);
    const std::string& name = row[group_column];
    if (name.empty() || name == "0" || lower_case(name) == "none" || lower_case(name) == "false") continue;
    const auto [known, is_new] = places.try_emplace(name, result.groups.size());
    if (is_new) result.groups.push_back({name, {}});
    result.groups[known->second].genes.push_back(row[name_column]);
  }
  if (result.groups.empty()) refuse("column '{}' of {} puts no gene in a group", column, table.name);
  return result;
}

}  // namespace coexkit::io
