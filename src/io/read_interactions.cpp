#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "core/wording.hpp"
#include "io/gene_names.hpp"
#include "io/network_layout.hpp"
#include "io/numbers.hpp"
#include "io/parse.hpp"

namespace coexkit::io {
namespace {

// Numbers the genes as they come, under the names that a table of proteins may give them.
class NetworkBuilder {
 public:
  explicit NetworkBuilder(std::span<const Probe> proteins) {
    for (const auto& [protein, gene] : proteins) {
      if (!gene.empty()) gene_of_.emplace(protein, gene);
    }
  }

  /// Negative for a missing name, or a protein that the table lacks.
  Index number_of(const std::string& name) {
    const auto [known, is_new] = numbers_.try_emplace(name, -1);
    if (!is_new) return known->second;
    // Flies have genes called na and nan.
    if (is_missing(name) && !std::ranges::all_of(name, [](char c) { return c >= 'a' && c <= 'z'; })) {
      gaps_.push_back(name);
      return -1;
    }
    const auto protein = gene_of_.find(name);
    if (protein == gene_of_.end() && !gene_of_.empty()) {
      unknown_.push_back(name);
      return -1;
    }
    const std::string gene(gene_of_.empty() ? name : protein->second);
    const auto [place, is_new_gene] = places_.try_emplace(gene, std::ssize(result_.genes));
    if (is_new_gene) result_.genes.push_back(gene);
    return known->second = place->second;
  }

  void link(Index first, Index second) {
    if (std::min(first, second) >= 0) result_.pairs.push_back({first, second});
  }

  Interactions finish(Table& table) {
    if (result_.pairs.empty() && !unknown_.empty())
      refuse("--proteins names both ends of no link in {}, which has {}", table.path(), some_of(unknown_));
    if (result_.pairs.empty()) refuse("{} has no edges, or none that reach --min-score", table.path());
    warn_of(table.source().warnings, unknown_,
            fmt::format("proteins of {} left out, with their links, for not being in --proteins", table.path()));
    if (!gaps_.empty()) table.warn("links of {} to {} were left out", table.path(), some_of(gaps_));
    const std::string& first = result_.genes.front();
    if (first.contains(".ENS") && parse_count(first.substr(0, first.find('.'))))
      table.warn("{} has STRING's ids, such as {}; give its protein.info file as --proteins", table.path(), first);
    warn_of_dates(result_.genes, table.source());
    return std::move(result_);
  }

 private:
  std::unordered_map<std::string_view, std::string_view> gene_of_;
  std::unordered_map<std::string, Index> numbers_;
  std::unordered_map<std::string, Index> places_;
  std::vector<std::string> unknown_;
  std::vector<std::string> gaps_;
  Interactions result_;
};

// A score is never grouped in thousands, so a comma in it marks decimals.
double score_in(const Table& table, const Row& row, const std::string& cell) {
  const auto score = parse_number(cell, cell.contains(',') ? DecimalMark::comma : DecimalMark::point);
  if (!score) table.refuse_at(row, "the score {} is not a number", shown(cell));
  return *score;
}

void read_edges(const Table& table, std::optional<double> min_score, NetworkBuilder& builder) {
  const EdgeColumns columns = find_edge_columns(table);
  if (min_score && !columns.score)
    refuse("--min-score needs a column of {} that is headed score, combined_score or weight", table.path());
  const std::size_t width = columns.rows.empty() ? 0 : table.cells_of(columns.rows.front()).size();
  for (const Row& row : columns.rows) {
    std::array<std::string, 3> wanted;
    auto& [source, target, score] = wanted;
    const std::array places{columns.ends[0], columns.ends[1], min_score ? columns.score.value_or(0) : SIZE_MAX};
    std::size_t count = 0;
    for (Cells cells(row.text, table.delimiter()); !cells.done(); ++count) {
      if (const auto* place = std::ranges::find(places, count); place != places.end()) {
        wanted[place - places.begin()] = cells.take();
      } else {
        cells.next();
      }
    }
    if (source.empty() || target.empty())
      table.refuse_at(row, "the source or the target is blank; an edge needs both");
    if (!columns.has_header && count != width) {
      table.refuse_at(row,
                      "there are {} cells, and {} in the first row; give one pair of genes per row, or "
                      "--network-format adjacency or sif",
                      count, width);
    }
    const bool is_kept = !min_score || score_in(table, row, score) >= *min_score;
    if (!is_kept) continue;
    const Index first = builder.number_of(source);
    builder.link(first, builder.number_of(target));
  }
}

// A gene, then for SIF a kind of relation, then any number of neighbours.
void read_lists(const Table& table, NetworkFormat format, NetworkBuilder& builder) {
  const std::size_t first_neighbour = format == NetworkFormat::sif ? 2 : 1;
  // Most rows may hold a lone gene, and so show no delimiter.
  const char delimiter = table.first_delimiter_in_use();
  for (const Row& row : table.rows()) {
    std::vector<std::string> cells = split_cells(row.text, delimiter);
    if (cells.front().empty()) table.refuse_at(row, "the row does not start with a gene");
    std::erase(cells, "");
    if (format == NetworkFormat::sif && cells.size() == 2)
      table.refuse_at(row, "a SIF row is a gene, a kind of relation and its targets; or give --network-format");
    if (format == NetworkFormat::adjacency && cells.front().ends_with(':')) cells.front().pop_back();
    const Index source = builder.number_of(cells.front());
    for (std::size_t k = first_neighbour; k < cells.size(); ++k) builder.link(source, builder.number_of(cells[k]));
  }
}

}  // namespace

Interactions parse_interactions(Table& table, const InteractionOptions& options) {
  constexpr auto kFormats = std::to_array({"edge list", "SIF", "adjacency list"});
  const NetworkFormat format = options.format ? *options.format : likely_network_format(table);
  note_format(table.source(), kFormats.at(std::to_underlying(format)));
  NetworkBuilder builder(options.proteins);
  if (format == NetworkFormat::edges) {
    read_edges(table, options.min_score, builder);
  } else {
    if (options.min_score) refuse("{} lists neighbours, so it has no scores for --min-score", table.path());
    read_lists(table, format, builder);
  }
  return builder.finish(table);
}

}  // namespace coexkit::io
