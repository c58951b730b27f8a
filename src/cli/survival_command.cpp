#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include <coexkit/io/outcomes.hpp>
#include <coexkit/io/report.hpp>

#include "cli/comparison_input.hpp"
#include "cli/file_input.hpp"
#include "cli/outcome_input.hpp"
#include "cli/permutation_run.hpp"
#include "core/lists.hpp"
#include "core/wording.hpp"
#include "prepare/grouping.hpp"
#include "prepare/sample_table.hpp"

namespace coexkit::cli {
namespace {

// Rows that share a name in the column `sample` are one patient. Any other row is a patient of its own.
std::vector<std::string> name_patients(TextTable& table) {
  const Index key = std::ranges::find(table.columns, "sample", lower_case) - table.columns.begin();
  if (key == std::ssize(table.columns)) table.columns.emplace_back("sample");
  std::vector<std::string> names;
  for (std::vector<std::string>& row : table.rows) {
    row.resize(table.columns.size());
    if (row[key].empty()) row[key] = fmt::format("row {:09}", names.size() + 1);
    names.push_back(row[key]);
  }
  sort_and_deduplicate(names);
  return names;
}

class SurvivalCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add("input", "FILE", path_, "A table with a row per patient");
    options.add("--group", "COLUMN", group_, "Its column of groups").required = true;
    outcomes_.declare(options, true);
    declare_decimal(options, read_);
    options.add("--subset", "COLUMN=VALUE", subset_, "Keep only such patients; it may be repeated");
    options.add("--strata", "COLUMN", strata_,
                "In the log-rank test, compare only patients that are alike in this");
    options.add("--covariate", "COLUMN", covariates_, "A number to add to the Cox model; it may be repeated");
    options.add("--reference", "LEVEL", method_.reference,
                "The group that hazards are relative to [the largest with events]");
    options.add("--permutations", "B", permutations_,
                "Also test the log-rank by relabelling, which suits few events");
    job_.declare(options, "survival");
  }

  void run(const Invocation& invocation) override {
    Job job(invocation, job_, {"survival.tsv", "curves.tsv", "hazards.tsv", "report.html"});
    TextTable table = job.note(io::read_table(job.context(), path_));
    (void)table.column(group_);  // While the columns are still the user's own, for its message.
    const std::vector<Outcome> of_rows = outcomes_.read(job, table, read_);
    std::vector<std::string> names = name_patients(table);
    if (names.size() < table.rows.size())
      job.warn({fmt::format("rows that repeat a sample, which counts once: {}", table.rows.size() - names.size())});
    names = picked(names, samples_in_subset(names, table, conditions_in(subset_)));
    const SampleTable patients(table, names);
    const std::vector<Outcome> outcomes = patients.outcomes(of_rows);
    if (strata_) method_.strata = partition_of(*strata_, patients.column(*strata_));
    for (const std::string& column : covariates_.items)
      method_.covariates.push_back({column, patients.numbers(column, io::numbers_in(table, column, read_))});

    const SurvivalResult result = survival(outcomes, partition_of(group_, patients.column(group_)), method_);
    job.warn(result.warnings);
    io::Json account = record(job, std::span(&result, 1)).front();
    std::string findings = cli::describe(result);
    if (permutations_) {
      const PermuteResult permuted = permute_groups(job, outcomes, result.groups, *permutations_);
      account["log_rank"]["p_permuted"] = permuted.tests.front().raw.p;
      findings +=
          fmt::format("\nBy {}, p = {:.3g}", describe_relabellings(permuted.null), permuted.tests.front().raw.p);
    }
    job.report([&](io::ReportOptions& options) {
      options.time_name = outcomes_.time.value_or("");
      return io::survival_report(job.context(), result, method_, options);
    });
    job.finish(account, findings, {{"log_rank", account["log_rank"]}});
  }

 private:
  PermuteResult permute_groups(Job& job, std::span<const Outcome> outcomes, const Partition& groups,
                               Index count) const {
    Design design;
    std::vector<Outcome> kept;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (groups.labels[i] == 0) continue;
      kept.push_back(outcomes[i]);
      design.labels.push_back(static_cast<Label>(groups.labels[i] - 1));
      if (method_.strata) design.strata.push_back(method_.strata->labels[i]);
    }
    PermuteResult result = permute(job.context(), design, log_rank_statistic(kept, design), {count, job_.seed});
    job.warn(result.warnings);
    return result;
  }

  std::filesystem::path path_;
  std::string group_;
  OutcomeInput outcomes_;
  io::ReadOptions read_;
  List subset_;
  std::optional<std::string> strata_;
  List covariates_;
  SurvivalOptions method_;
  std::optional<Index> permutations_;
  JobOptions job_;
};

}  // namespace

std::unique_ptr<Command> survival_command() { return std::make_unique<SurvivalCommand>(); }

}  // namespace coexkit::cli
