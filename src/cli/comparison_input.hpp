#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <coexkit/compare_groups.hpp>

#include "cli/matrix_input.hpp"

namespace coexkit::cli {

/// A matrix and a clinical table on the command line, with the options that say which samples to compare.
class ComparisonInput {
 public:
  enum class Use : std::uint8_t {
    permuting,     ///< Two groups, perhaps in strata, and no gaps.
    gene_by_gene,  ///< Any number of groups, and every gene.
  };

  explicit ComparisonInput(Use use) : use_(use) {}

  void declare(Options& options);

  [[nodiscard]] bool has_contrast() const { return !levels_.items.empty(); }

  [[nodiscard]] const io::ReadOptions& read_options() const { return matrix_.read_options(); }

  [[nodiscard]] TextTable read_clinical(Job& job) const;
  [[nodiscard]] Comparison read(Job& job, TextTable clinical, std::uint64_t seed);
  [[nodiscard]] Comparison read(Job& job, std::uint64_t seed) { return read(job, read_clinical(job), seed); }

  /// Writes samples.tsv and dropped.tsv, and gives the account of the input for summary.json.
  io::Json record(Job& job, const Comparison& comparison);

 private:
  [[nodiscard]] Contrast contrast(std::uint64_t seed) const;

  Use use_;
  MatrixInput matrix_;
  std::filesystem::path clinical_;
  std::optional<std::filesystem::path> probes_;
  Contrast contrast_;
  List levels_;
  List subset_;
};

/// From the words of --subset.
std::vector<Condition> conditions_in(const List& subset);

/// The options that say which genes differ.
void declare_calls(Options& options, DifferentialOptions& calls);

/// Their names and sizes, for summary.json.
io::Json account_of_groups(std::span<const std::string> levels, const Design& design);

/// Such as "BCR/ABL (37) against NEG (74)".
std::string describe_groups(std::span<const std::string> levels, const Design& design);

}  // namespace coexkit::cli
