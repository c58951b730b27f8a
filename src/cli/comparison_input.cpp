#include "cli/comparison_input.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

#include <coexkit/io/write_comparison.hpp>

#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "io/cells.hpp"

namespace coexkit::cli {

void ComparisonInput::declare(Options& options) {
  matrix_.declare(options);
  options.add("--clinical", "FILE", clinical_, "A table with a row per sample").required = true;
  matrix_.declare_matching(options);
  options.add("--group", "COLUMN", contrast_.group, "Its column of groups").required = true;
  options.add("--contrast", "A,B", levels_,
              use_ == Use::permuting ? "The groups to compare [the column's only two]"
                                     : "The groups to compare [each against the rest]");
  options.add("--subset", "COLUMN=VALUE", subset_, "Keep only such samples; it may be repeated");
  if (use_ == Use::permuting) {
    options.add("--strata", "COLUMN", contrast_.strata, "Move labels only among samples that are alike in this");
    options.add("--pairs", "COLUMN", contrast_.pairs, "Pair the sample of A and that of B that are alike in this");
    options.add("--max-samples", "N", contrast_.max_samples, "Draw at most this many samples of each group");
  }
  options.add("--probes", "FILE", probes_, "A table of probe and gene; a gene is its probe with the highest mean");
  matrix_.declare_preparation(options);
}

Contrast ComparisonInput::contrast(std::uint64_t seed) const {
  Contrast contrast = contrast_;
  contrast.seed = seed;
  contrast.levels = levels_.items;
  if (contrast.levels.size() > 2) {
    refuse("--contrast has {} groups ({}); name two, with double quotes around one that holds a comma",
           contrast.levels.size(), some_of(contrast.levels));
  }
  contrast.subset = conditions_in(subset_);
  return contrast;
}

TextTable ComparisonInput::read_clinical(Job& job) const {
  return job.note(io::read_table(job.context(), clinical_, read_options()));
}

Comparison ComparisonInput::read(Job& job, TextTable clinical, std::uint64_t seed) {
  const Contrast wanted = contrast(seed);
  const std::vector<Probe> probes =
      probes_ ? job.note(io::read_probes(job.context(), *probes_)) : std::vector<Probe>();
  const ExpressionView expression = matrix_.read(job);
  clinical.name_rows(expression.samples);
  Comparison comparison = compare_groups(job.context(), expression, clinical, wanted,
                                         {matrix_.preparation(), probes, use_ == Use::gene_by_gene});
  matrix_.release_values();
  if (use_ == Use::permuting && comparison.levels.size() != 2) {
    refuse("column '{}' has {} groups ({}); name two with --contrast A,B", wanted.group, comparison.levels.size(),
           some_of(comparison.levels));
  }
  job.warn(comparison.preparation.warnings);
  return comparison;
}

io::Json ComparisonInput::record(Job& job, const Comparison& comparison) {
  io::write_samples(job.context(), job.file("samples.tsv"), comparison);
  io::Json account = matrix_.record(job, comparison.preparation);
  account["input_samples"] = std::exchange(account["samples"], comparison.design.labels.size());
  account["groups"] = account_of_groups(comparison.levels, comparison.design);
  return account;
}

std::vector<Condition> conditions_in(const List& subset) {
  std::vector<Condition> conditions;
  for (const std::string_view item : subset.items) {
    const std::size_t equals = item.find('=');
    if (equals == std::string_view::npos) {
      refuse("--subset has '{}'; it must be COLUMN=VALUE, in double quotes if that holds a comma", item);
    }
    conditions.push_back(
        {std::string(io::trimmed(item.substr(0, equals))), std::string(io::trimmed(item.substr(equals + 1)))});
  }
  return conditions;
}

void declare_calls(Options& options, DifferentialOptions& calls) {
  options.choice("--test", calls.test, "Welch's also takes Student's p where a side is small and that is larger");
  options.add("--max-q", "Q", calls.max_q, "Call genes with q below this");
  options.add("--min-fold", "RATIO", calls.min_fold, "And a fold change of at least this");
}

io::Json account_of_groups(std::span<const std::string> levels, const Design& design) {
  io::Json groups;
  for (const auto [label, level] : std::views::enumerate(levels))
    groups.push_back({{"name", level}, {"samples", std::ranges::count(design.labels, label)}});
  return groups;
}

std::string describe_groups(std::span<const std::string> levels, const Design& design) {
  std::vector<std::string> groups;
  for (const auto [label, level] : std::views::enumerate(levels))
    groups.push_back(fmt::format("{} ({})", level, std::ranges::count(design.labels, label)));
  return fmt::to_string(fmt::join(groups, groups.size() == 2 ? " against " : ", "));
}

}  // namespace coexkit::cli
