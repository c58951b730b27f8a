#include "cli/file_input.hpp"

#include <coexkit/survey.hpp>

#include "core/refuse.hpp"

namespace coexkit::cli {
namespace {

template <class Read>
auto with_proteins(Job& job, const NetworkInput& input, const std::filesystem::path& path, const Read& read) {
  const std::vector<Probe> proteins =
      input.proteins ? job.note(io::read_probes(job.context(), *input.proteins)) : std::vector<Probe>();
  io::InteractionOptions options = input.reading;
  options.proteins = proteins;
  return job.note(read(job.context(), path, options));
}

}  // namespace

void declare_decimal(Options& options, io::ReadOptions& read) {
  options.choice("--decimal", read.decimal, "Decimal mark [as the numbers show]");
}

void declare_reading(Options& options, io::ReadOptions& read) {
  options.flag("--transpose", read.transpose, "Rows are samples, and columns genes");
  declare_decimal(options, read);
  options.add("--gene-column", "COLUMN", read.gene_column, "The column that names the rows [the first]");
  options.add("--measure", "COLUMN", read.measure, "In files of one sample, the column of values [the counts]");
  options.choice("--repeats", read.repeats, "Of rows that name one gene; highest goes by the mean");
}

void check_reading(Context& context, const io::ReadOptions& read, const ExpressionView& expression) {
  if (read.repeats == io::Repeats::sum && expression.scale == Scale::log2)
    refuse("--repeats sum would add logarithms; with --scale log2, use mean or highest");
  check_scale(context, expression);
}

void declare_matching(Options& options, io::ReadOptions& read) {
  options.choice("--match-names", read.match, "Loose joins sample names that R altered, and TCGA barcodes");
}

void NetworkInput::declare(Options& options) {
  options.choice("--network-format", reading.format, "Of the network [as the file shows]");
  options.add("--min-score", "X", reading.min_score, "Leave out edges with a lower score; STRING's 700 is high");
  options.add("--proteins", "FILE", proteins, "STRING's protein.info table, which names the genes of its links");
}

Interactions NetworkInput::read(Job& job, const std::filesystem::path& path) const {
  return with_proteins(job, *this, path, io::read_interactions);
}

io::NamedNetwork NetworkInput::read_as_bits(Job& job, const std::filesystem::path& path) const {
  return with_proteins(job, *this, path, io::read_edge_list);
}

}  // namespace coexkit::cli
