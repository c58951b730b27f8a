#include "io/sample_file.hpp"

#include <algorithm>
#include <array>

#include "core/wording.hpp"
#include "io/headings.hpp"
#include "io/numbers.hpp"

namespace coexkit::io {
namespace {

constexpr std::string_view kOneSample = " file of one sample";

// A program is known by a column of its own, and has its counts in another.
struct Program {
  std::string_view name;
  std::string_view mark;
  std::string_view counts;
};

constexpr auto kPrograms = std::to_array<Program>({{"STAR", "stranded_first", "unstranded"},
                                                   {"Salmon", "EffectiveLength", "NumReads"},
                                                   {"kallisto", "eff_length", "est_counts"},
                                                   {"RSEM", "effective_length", "expected_count"},
                                                   {"HTSeq", "htseq_count", "htseq_count"}});

// The headings that a file without a header would have; none if it has a header.
std::vector<std::string> implied_headings(const Table& table) {
  const std::vector<std::string> first = table.cells_of(table.rows().front());
  if (!is_number(first.back()) || is_gene_heading(first.front())) return {};
  if (first.size() == 4 && first.front() == "N_unmapped")
    return {"gene_id", "unstranded", "stranded_first", "stranded_second"};
  if (first.size() == 2) return {"gene_id", "htseq_count"};
  if (first.size() == 3 && !is_number(first[1]) && table.rows().back().text.starts_with("__"))
    return {"gene_id", "gene_name", "htseq_count"};
  return {};
}

}  // namespace

std::string sample_name(const std::filesystem::path& file) {
  constexpr auto kEndings = std::to_array<std::string_view>(
      {".gz", ".tsv", ".txt", ".csv", ".tab", ".out", ".sf", ".results", ".genes", ".counts", ".count", ".htseq",
       "_counts", ".augmented_star_gene", ".star_gene", ".rna_seq", "readspergene", "_", "."});
  const std::string name = file.filename();
  const std::string lowered = lower_case(name);
  std::string_view rest = lowered;
  for (bool is_shorter = true; is_shorter;) {
    const auto* ending = std::ranges::find_if(kEndings, [&](std::string_view own) { return rest.ends_with(own); });
    is_shorter = ending != kEndings.end() && ending->size() < rest.size();
    if (is_shorter) rest.remove_suffix(ending->size());
  }
  return name.substr(0, rest.size());
}

std::optional<MatrixLayout> sample_file_layout(Table& table, const ReadOptions& options) {
  TextTable header{table.path(), implied_headings(table), {}};
  const bool is_headed = header.columns.empty();
  const std::span<const Row> rows = is_headed ? table.from_header() : table.rows();
  if (is_headed) header.columns = table.cells_of(rows.front());
  const auto headed = [&](std::string_view heading) {
    return std::ranges::find_if(header.columns,
                                [=](const std::string& own) { return is_same_heading(own, heading); });
  };
  const auto* program = std::ranges::find_if(kPrograms, [&](const Program& own) {
    return headed(own.mark) != header.columns.end() && headed(own.counts) != header.columns.end();
  });
  if (program == kPrograms.end()) return std::nullopt;

  const std::string measure = options.measure.value_or(*headed(program->counts));
  MatrixLayout layout{rows.front(),
                      {rows.begin() + (is_headed ? 1 : 0), rows.end()},
                      {header.columns.size(), Column::other},
                      {sample_name(table.source().path)}};
  const auto id = headed("gene_id");
  const Index ids = id == header.columns.end() ? 0 : id - header.columns.begin();
  layout.columns[ids] = Column::spare_name;
  layout.columns[options.gene_column ? header.column(*options.gene_column) : ids] = Column::gene;
  layout.columns[header.column(measure)] = Column::sample;
  drop_summary_rows(table, ids, layout);
  note_format(table.source(), fmt::format("{}{}, column {}", program->name, kOneSample, measure));
  return layout;
}

bool is_of_known_program(const Source& source) { return source.format.contains(kOneSample); }

}  // namespace coexkit::io
