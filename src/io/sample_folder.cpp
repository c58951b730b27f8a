#include "io/sample_folder.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "core/arithmetic.hpp"
#include "core/digest.hpp"
#include "core/name_index.hpp"
#include "core/wording.hpp"
#include "io/gene_names.hpp"
#include "io/headings.hpp"
#include "io/numbers.hpp"
#include "io/parse.hpp"
#include "io/sample_file.hpp"
#include "prepare/rows.hpp"

namespace coexkit::io {
namespace {

namespace fs = std::filesystem;

struct Listing {
  std::vector<fs::path> files;
  std::vector<fs::path> sheets;
  std::vector<std::string> unread;
};

Listing list_folder(const fs::path& folder) {
  constexpr auto kExtensions = std::to_array<std::string_view>(
      {".tsv", ".txt", ".csv", ".tab", ".counts", ".count", ".htseq", ".sf", ".results"});
  constexpr auto kNoSamples =
      std::to_array<std::string_view>({".", "manifest.", "gdc_manifest", "annotations.", "readme"});
  constexpr int kDeepest = 8;
  Listing listing;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink, failure),
       end;
       entry != end; entry.increment(failure)) {
    const fs::path name = plain_name(entry->path());
    const auto starts = [&](std::string_view start) { return name.string().starts_with(start); };
    if (name.extension() == ".partial") refuse("{} is an unfinished download; finish it", entry->path().string());
    if (std::ranges::any_of(kNoSamples, starts) || name == "logs") {
      entry.disable_recursion_pending();
    } else if (entry->is_directory()) {
      if (entry.depth() == kDeepest)
        refuse("{} is over {} folders deep; is there a loop of links?", folder.string(), kDeepest);
    } else if (std::ranges::contains(kExtensions, name.extension().string())) {
      (starts("gdc_sample_sheet") ? listing.sheets : listing.files).push_back(entry->path());
    } else {
      listing.unread.push_back(entry->path().lexically_relative(folder));
    }
  }
  if (failure) refuse("cannot read the folder {}: {}", folder.string(), failure.message());
  std::ranges::sort(listing.files);
  std::ranges::sort(listing.sheets);
  std::ranges::sort(listing.unread);
  return listing;
}

// None if the file is another kind of table.
std::optional<Loaded<Expression>> read_sample(const fs::path& file, const ReadOptions& options,
                                              const Allowance& allowance) {
  Table table(read_text(file, allowance.largest_file()), Spaces::separate, allowance);
  std::optional<MatrixLayout> layout = sample_file_layout(table, options);
  if (!layout) {
    const std::span<const Row> rows = table.from_header();
    if (rows.size() < 2 || !is_gene_heading(table.cells_of(rows[0]).front()) ||
        !is_number(table.cells_of(rows[1]).back()))
      return std::nullopt;
    layout = find_matrix_layout(table, whole_table(table), options);
    if (layout->samples.size() > 1) return std::nullopt;
    if (options.measure && !is_same_heading(*options.measure, layout->samples.front()))
      refuse("--measure is '{}', but the one column of values in {} is '{}'", *options.measure, file.string(),
             layout->samples.front());
  }
  Expression sample = read_values(table, *layout, options, allowance);
  return Loaded<Expression>{std::move(sample), std::move(table.source())};
}

// Copies a sample into its column, in the first sample's order of genes.
void place_sample(const Loaded<Expression>& sample, const Loaded<Expression>& first, Matrix<double>& values,
                  Index column) {
  const std::vector<std::string>& genes = first.data.genes;
  const std::vector<std::string>& own = sample.data.genes;
  if (own == genes) {
    for (Index i = 0; i < values.rows(); ++i) values(i, column) = sample.data.values(i, 0);
    return;
  }
  const NameIndex places(own);
  const bool may_match = own.size() == genes.size() && !first_repeat(genes);
  for (Index i = 0; i < values.rows(); ++i) {
    const std::optional<Index> place = places.find(genes[i]);
    if (!place || !may_match) {
      refuse("{} has {} genes and {} has {}, which are not the same; one is cut short, or from another annotation",
             sample.source.path.string(), own.size(), first.source.path.string(), genes.size());
    }
    values(i, column) = sample.data.values(*place, 0);
  }
}

// A table of gene lengths, or one sample's TPM among counts, must not pass for a sample.
// Files of no known program may all head their values alike, or each with its sample's name.
void check_alike(std::span<const Source> sources, std::span<const std::string> headings) {
  const auto repeat = first_repeat(headings);
  for (const auto& [source, heading] : std::views::zip(sources, headings)) {
    const bool has_odd_heading = !is_of_known_program(source) && repeat && heading != headings[repeat->first];
    if (is_of_known_program(source) == is_of_known_program(sources.front()) && !has_odd_heading) continue;
    refuse("{} and {} are different kinds of file; move away what is not a sample, or give the samples one form",
           sources[has_odd_heading ? repeat->first : 0].path.string(), source.path.string());
  }
}

// From the GDC's sample sheet, or else from the files or, where those are all called alike, their folders.
std::vector<std::string> name_samples(std::span<const fs::path> files, std::span<const fs::path> sheets,
                                      const Allowance& allowance, Source& source) {
  std::map<std::string, std::string> listed;
  for (const fs::path& path : sheets) {
    Table table(read_text(path, allowance.largest_file()), Spaces::belong_to_cells, allowance);
    const TextTable sheet = parse_table(table, allowance);
    const Index file = sheet.column("File Name");
    const Index sample = sheet.column("Sample ID");
    for (const std::vector<std::string>& row : sheet.rows) listed[sample_name(row[file])] = row[sample];
  }
  std::vector<std::string> names(std::from_range, files | std::views::transform(sample_name));
  const bool are_alike = names.size() > 1 && std::ranges::count(names, names.front()) == std::ssize(names);
  for (std::size_t k = 0; k < files.size(); ++k) {
    const std::string& known = listed[names[k]];
    if (!sheets.empty() && known.empty()) refuse("{} does not list {}", sheets.front().string(), files[k].string());
    if (!known.empty()) names[k] = known;
    if (known.empty() && are_alike) names[k] = files[k].parent_path().filename();
  }
  std::vector<std::string> absent(std::from_range, listed | std::views::values);
  const NameIndex present(names);
  std::erase_if(absent, [&](const std::string& sample) { return sample.empty() || present.find(sample); });
  warn_of(source.warnings, absent, "samples of the sample sheet that have no file");
  if (const auto repeat = first_repeat(names)) {
    refuse("{} and {} are both sample '{}'; move one away", files[repeat->first].string(),
           files[repeat->second].string(), names[repeat->first]);
  }
  return names;
}

}  // namespace

Loaded<Expression> read_sample_folder(const fs::path& folder, const ReadOptions& options,
                                      const Allowance& allowance) {
  const auto [files, sheets, unread] = list_folder(folder);
  // The threads take a file each.
  const Workers alone(1);
  const Allowance each{alone, allowance.memory / allowance.workers.threads()};
  std::optional<Loaded<Expression>> found;
  for (auto file = files.begin(); file != files.end() && !found; ++file) found = read_sample(*file, options, each);
  if (!found) refuse("the folder {} has no matrix.mtx, and no files of one sample's counts", folder.string());
  const Loaded<Expression>& first = *found;

  allowance.require_matrix(folder, 0, std::ssize(first.data.genes), std::ssize(files));
  Matrix<double> values(std::ssize(first.data.genes), std::ssize(files));
  std::vector<Source> sources(files.size());
  std::vector<std::string> headings(files.size());
  allowance.workers.for_chunks(values.cols(), 1, [&](Index k, Index /*end*/) {
    if (auto sample = read_sample(files[k], options, each)) {
      place_sample(*sample, first, values, k);
      headings[k] = sample->data.samples.front();
      sources[k] = std::move(sample->source);
    }
  });

  Source source{folder, 0, "", first.source.warnings, first.source.format};
  std::vector<Index> kept;
  std::vector<std::string> others;
  for (Index k = 0; k < values.cols(); ++k) {
    source.bytes += sources[k].bytes;
    source.checksum += sources[k].checksum;
    if (sources[k].path.empty()) {
      others.push_back(files[k].lexically_relative(folder));
    } else {
      kept.push_back(k);
    }
  }
  check_alike(picked(sources, kept), picked(headings, kept));
  source.checksum = digest(source.checksum);
  warn_of(source.warnings, unread, fmt::format("files in {} left out for their endings", folder.string()));
  note_format(source, fmt::format("folder of {} samples, such as this", kept.size()));
  warn_of(source.warnings, others, fmt::format("files in {} left out for not holding one sample", folder.string()));
  if (!others.empty()) values = submatrix(allowance.workers, values.view(), all_indices(values.rows()), kept);
  std::vector<std::string> names = name_samples(picked(files, kept), sheets, allowance, source);
  return {{std::move(values), first.data.genes, std::move(names)}, std::move(source)};
}

}  // namespace coexkit::io
