#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include <coexkit/io/report.hpp>
#include <coexkit/io/write_patients.hpp>

#include "cli/comparison_input.hpp"
#include "cli/outcome_input.hpp"
#include "cli/set_input.hpp"
#include "cli/view_input.hpp"
#include "cli/view_options.hpp"
#include "cli/view_results.hpp"
#include "core/refuse.hpp"

namespace coexkit::cli {
namespace {

std::vector<Index> sizes_of(const Partition& groups) {
  std::vector<Index> sizes(groups.levels.size());
  for (const Index label : groups.labels) ++sizes.at(label - 1);
  return sizes;
}

class StratifyCommand final : public Command {
 public:
  void declare(Options& options) override {
    input_.declare(options, method_.fuse.prepare);
    options.add("--clinical", "FILE", clinical_, "A table with a row per patient");
    options.add("--partition", "COLUMN", partitions_,
                "Labels for the groups to refine, such as stage; it may be repeated");
    outcomes_.declare(options);
    options.add("--subset", "COLUMN=VALUE", subset_, "Rerun everything on such patients; it may be repeated");
    options.add("--subset-from", "FILE", subset_table_,
                "The table of those columns, such as a patients.tsv [--clinical]");
    cli::declare(options, method_.fuse);
    options.choice("--consensus", method_.consensus, "How the similarity and the partitions give groups");
    options.add("--clinical-weight", "SHARE", method_.clinical_weight, "Of the partitions, against the similarity");
    options.add("--groups", "K", method_.groups, "How many [chosen from 2 to 8]");
    options.add("--stability", "B", method_.stability_runs, "Reruns on 80% of the patients, to see if groups hold");
    declare_calls(options, method_.differential);
    sets_.declare(options, method_.differential.set_sizes, "Pathways to test modules and called genes against");
    job_.declare(options, "stratify");
  }

  void run(const Invocation& invocation) override {
    if (outcomes_.is_given() && !clinical_) refuse("--time and --event name columns, so they need --clinical");
    if (subset_table_ && subset_.items.empty()) refuse("--subset-from needs a --subset COLUMN=VALUE");
    Job job(invocation, job_,
            {"patients.tsv", "cuts.tsv", "left_out.tsv", "modules.tsv", "eigengenes.tsv", "dropped.tsv",
             "differential.tsv", "enrichment.tsv", "survival.tsv", "curves.tsv", "hazards.tsv", "report.html"});
    Clinical clinical = read_clinical(job);
    const std::vector<GeneSet> sets = sets_.read(job);
    const std::span<const View> views = input_.read(job, method_.fuse.prepare);
    if (clinical.table) clinical.table->name_rows(views.front().expression.samples);
    method_.seed = job_.seed;
    const StratifyResult result = stratify(job.context(), views, clinical, sets, method_);
    job.warn(result.warnings);

    io::write_patients(job.context(), job.file("patients.tsv"), result);
    io::write_cuts(job.context(), job.file("cuts.tsv"), result.cuts);
    io::write_left_out(job.context(), job.file("left_out.tsv"), result.fused.left_out);
    io::write_differences(job.context(), job.file("differential.tsv"), views, result.findings);
    if (!sets.empty()) io::write_enrichment(job.context(), job.file("enrichment.tsv"), views, result.findings);
    io::Json account = record(job, views, result.fused);
    account.update({{"molecular_structure", result.molecular.has_value()},
                    {"group_sizes", sizes_of(result.groups)},
                    {"chosen_by", io::name_of(result.cuts.rule)}});
    if (!result.stability.empty())
      account["stability"] = {{"mean", result.mean_stability()}, {"runs", result.stability}};
    if (!result.survival.empty()) account["survival"] = record(job, result.survival);
    if (result.added) account["survival"]["within_clinical"] = {{"log_rank", cli::account_of(*result.added)}};
    job.report([&](io::ReportOptions& options) {
      options.time_name = outcomes_.time.value_or("");
      return io::stratify_report(job.context(), views, result, method_, options);
    });
    job.finish(account, findings_of(views, result));
  }

 private:
  Clinical read_clinical(Job& job) const {
    Clinical clinical{.partitions = partitions_.items, .subset = conditions_in(subset_)};
    if (clinical_) {
      const TextTable& table =
          clinical.table.emplace(job.note(io::read_table(job.context(), *clinical_, input_.read_options())));
      clinical.outcomes = outcomes_.read(job, table, input_.read_options());
    }
    if (subset_table_)
      clinical.subset_table = job.note(io::read_table(job.context(), *subset_table_, input_.read_options()));
    return clinical;
  }

  [[nodiscard]] std::string findings_of(std::span<const View> views, const StratifyResult& result) const {
    std::string text = fmt::format(
        "{}\n{}Group sizes: {}", describe_views(views, result.fused, method_.fuse.features),
        result.molecular ? "" : "There is no molecular structure. ", fmt::join(sizes_of(result.groups), " "));
    if (!result.stability.empty()) text += fmt::format("; stability {:.2f}", result.mean_stability());
    for (const SurvivalResult& grouping : result.survival) text += "\n" + cli::describe(grouping);
    if (result.added) text += "\nWithin the clinical labels: " + cli::describe(*result.added);
    return text;
  }

  ViewInput input_;
  std::optional<std::filesystem::path> clinical_;
  List partitions_;
  OutcomeInput outcomes_;
  List subset_;
  std::optional<std::filesystem::path> subset_table_;
  StratifyOptions method_;
  SetInput sets_;
  JobOptions job_;
};

}  // namespace

std::unique_ptr<Command> stratify_command() { return std::make_unique<StratifyCommand>(); }

}  // namespace coexkit::cli
