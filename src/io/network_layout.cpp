#include "io/network_layout.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/wording.hpp"
#include "io/headings.hpp"
#include "io/numbers.hpp"

namespace coexkit::io {
namespace {

// Beside `from` and `to`, a column called `source` says where an interaction was found.
std::vector<std::size_t> ends_in(const std::vector<std::string>& header) {
  std::vector<std::size_t> places;
  for (std::size_t k = 0; k < header.size(); ++k) {
    if (is_end_heading(header[k])) places.push_back(k);
  }
  const auto place_of = [&](const char* name) {
    return static_cast<std::size_t>(std::ranges::find(header, name, lower_case) - header.begin());
  };
  if (std::max(place_of("source"), place_of("target")) < header.size())
    return {place_of("source"), place_of("target")};
  std::erase(places, place_of("source"));
  return places;
}

// Simulated genes have names such as gene1 and gene2, which are then no header.
bool names_gene_like(const std::vector<std::string>& cells, std::string_view heading) {
  const auto without_number = [](std::string_view name) {
    return name.substr(0, name.find_last_not_of("0123456789") + 1);
  };
  return without_number(heading) != heading && without_number(cells.front()) == without_number(heading);
}

std::optional<EdgeColumns> headed_columns(const Table& table) {
  constexpr std::size_t kMostTitleRows = 100;
  const std::span<const Row> rows = table.rows();
  for (std::size_t k = 0; k < std::min(rows.size(), kMostTitleRows); ++k) {
    const std::vector<std::string> header = table.cells_of(rows[k]);
    const std::vector<std::size_t> ends = ends_in(header);
    if (ends.size() < 2) continue;
    if (std::ranges::any_of(sample_of(rows), [&](const Row& row) {
          return row.line != rows[k].line && names_gene_like(table.cells_of(row), header[ends[0]]);
        }))
      break;
    const std::size_t shift = table.has_unheaded_row_names(rows.subspan(k)) ? 1 : 0;
    EdgeColumns columns{{ends[0] + shift, ends[1] + shift}, {}, rows.subspan(k + 1), true};
    if (const auto score = std::ranges::find_if(header, is_score_heading); score != header.end())
      columns.score = score - header.begin() + shift;
    return columns;
  }
  return std::nullopt;
}

EdgeColumns bare_columns(const Table& table) {
  const std::span<const Row> rows = table.from_header();
  const std::vector<std::string> first = table.cells_of(rows.front());
  const std::vector<std::string> last = table.cells_of(rows.back());
  if (last.size() > 3 && std::none_of(last.begin() + 1, last.end(), is_text) && is_text(first.back())) {
    table.refuse_at(rows.front(),
                    "this is no network, or its header does not name the columns 'source' and "
                    "'target'; if it is an expression matrix, give its --scale");
  }
  // Words above numbers are a header, whatever they say.
  const bool has_header = first.size() == last.size() && is_text(first.back()) && is_number(last.back()) &&
                          (first.size() > 2 || (is_text(first.front()) && is_number(last.front())));
  return {.score = last.size() > 2 ? std::optional<std::size_t>(2) : std::nullopt,
          .rows = rows.subspan(has_header ? 1 : 0),
          .has_header = has_header};
}

// Past its second cell, an edge list has scores and notes, while the other formats have more genes.
NetworkFormat format_by_content(const Table& table) {
  constexpr std::size_t kRowsLookedAt = 10'000;
  constexpr auto kRelations = std::to_array<std::string_view>({"pp", "pd", "interacts-with", "interacts with"});
  std::set<std::string> firsts;
  std::set<std::string> seconds;
  std::set<std::string> others;
  for (const Row& row : table.rows() | std::views::take(kRowsLookedAt)) {
    const std::vector<std::string> cells = table.cells_of(row);
    firsts.insert(cells.front());
    if (cells.size() > 1) seconds.insert(cells[1]);
    if (cells.size() > 2 && is_text(cells[2])) others.insert(cells[2]);
  }
  const auto is_first = [&](const std::string& name) { return firsts.contains(name); };
  const auto is_second = [&](const std::string& name) { return seconds.contains(name); };
  const auto is_relation = [&](const std::string& name) { return std::ranges::contains(kRelations, name); };
  if (std::ranges::any_of(seconds, is_relation)) return NetworkFormat::sif;
  if (std::ranges::none_of(others, is_first) && std::ranges::none_of(others, is_second))
    return NetworkFormat::edges;
  const bool seconds_are_genes = std::ranges::any_of(seconds, is_first) || std::ranges::any_of(others, is_second);
  return seconds_are_genes ? NetworkFormat::adjacency : NetworkFormat::sif;
}

}  // namespace

bool has_edge_header(const Table& table) { return headed_columns(table).has_value(); }

NetworkFormat likely_network_format(const Table& table) {
  const std::filesystem::path extension = plain_name(table.path()).extension();
  if (has_edge_header(table)) return NetworkFormat::edges;
  if (extension == ".sif") return NetworkFormat::sif;
  return extension == ".adjlist" ? NetworkFormat::adjacency : format_by_content(table);
}

EdgeColumns find_edge_columns(const Table& table) {
  const std::optional<EdgeColumns> headed = headed_columns(table);
  return headed ? *headed : bare_columns(table);
}

}  // namespace coexkit::io
