#include <nlohmann/json.hpp>

#include <limits>

#include <coexkit/io/report.hpp>

#include "cli/comparison_input.hpp"
#include "cli/matrix_input.hpp"
#include "cli/module_options.hpp"
#include "cli/module_results.hpp"
#include "cli/set_input.hpp"
#include "cli/study_results.hpp"
#include "core/refuse.hpp"

namespace coexkit::cli {
namespace {

// An option that would do nothing is a mistake.
void check_needs(const Options& options, std::string_view needed, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (options.is_given(name) && !options.is_given(needed)) refuse("{} needs {}", name, needed);
  }
}

class ModulesCommand final : public Command {
 public:
  void declare(Options& options) override {
    input_.declare(options);
    input_.declare_preparation(options);
    cli::declare(options, method_.modules, method_.unit);
    options.flag("--sweep", sweeps_, "Try cutoffs and 0 to 3 steps, and go on with the best");
    options.add("--sweep-from", "R", sweep_.lowest, "Its lowest cutoff");
    options.add("--sweep-to", "R", sweep_.highest, "Its highest cutoff");
    declare_contrast(options);
    sets_.declare(options, method_.set_sizes, "Signatures or pathways to test each module against");
    options.add("--mark", "PATTERN,...", marks_, "Gene families to point out, such as 'HOXA*'");
    options.add("--silhouette-genes", "N", method_.silhouette_genes,
                "Estimate a larger tree's silhouettes from this many genes");
    options.flag("--scores", all_scores_, "With --no-report, still write the scores and the embedding");
    options.flag("--values", method_.keep_values, "Write values.tsv, the analysed matrix, as for t-SNE or UMAP");
    options.flag("--edges", all_edges_, "Write tables of edges even past 5 million");
    job_.declare(options, "modules");
  }

  void run(const Invocation& invocation) override {
    complete_method(invocation.options);
    Job job(invocation, job_, with_study_tables({"dropped.tsv", "report.html"}));
    TextTable clinical =
        clinical_ ? job.note(io::read_table(job.context(), *clinical_, input_.read_options())) : TextTable();
    const std::vector<GeneSet> sets = sets_.read(job);
    const ExpressionView expression = input_.read(job);
    if (clinical_) clinical.name_rows(expression.samples);
    method_.modules.prepare = input_.preparation();
    const StudyResult study = study_modules(job.context(), {expression, &clinical, sets}, method_);
    settle_settings(study);

    write_study_tables(job, expression, study, all_edges_);
    io::Json account = input_.record(job, study.found.preparation);
    add_module_results(account, expression, study.found);
    add_study_results(account, study);
    job.report([&](io::ReportOptions& options) {
      if (all_edges_) options.most_exported_edges = std::numeric_limits<Index>::max();
      return io::modules_report(job.context(), expression, study, method_, options);
    });
    job.finish(account, describe_modules(study.found) + describe_study(study));
  }

 private:
  void declare_contrast(Options& options) {
    options.add("--clinical", "FILE", clinical_, "A table with a row per sample, to compare two groups");
    input_.declare_matching(options);
    options.add("--group", "COLUMN", contrast_.group, "Its column of groups");
    options.add("--contrast", "A,B", levels_, "The groups to compare [the column's only two]");
    options.add("--subset", "COLUMN=VALUE", subset_, "Compare only such samples; modules still use all");
    options.add("--strata", "COLUMN", contrast_.strata, "Compare only samples that are alike in this");
    options.add("--pairs", "COLUMN", contrast_.pairs, "Pair the sample of A and that of B that are alike in this");
    options.add("--overlay", "COLUMN", method_.overlay, "Colour the sample networks by this");
    options.add("--permutations", "B", method_.separation.permutations, "Relabellings that test the separation");
    options.add("--random-sets", "N", method_.separation.random_sets,
                "Random gene sets to compare each module with");
    options.add("--alpha", "LEVEL", method_.separation.alpha, "The level of significance");
  }

  void complete_method(const Options& options) {
    check_needs(options, "--sweep", {"--sweep-from", "--sweep-to"});
    check_needs(options, "--group", {"--clinical"});
    check_needs(options, "--clinical",
                {"--group", "--contrast", "--subset", "--strata", "--pairs", "--overlay", "--permutations",
                 "--random-sets", "--alpha"});
    method_.modules.seed = job_.seed;
    method_.marks = marks_.items;
    if (options.is_given("--steps")) sweep_.steps = method_.modules.steps;
    if (sweeps_) method_.sweep = sweep_;
    contrast_.levels = levels_.items;
    contrast_.subset = conditions_in(subset_);
    if (clinical_) method_.contrast = contrast_;
    method_.sketches = !job_.no_report || all_scores_;
    method_.scores =
        method_.sketches || sweeps_ || clinical_ || sets_.path || options.is_given("--silhouette-genes");
  }

  // So that summary.json shows the values that were used.
  void settle_settings(const StudyResult& study) {
    const ModulesRoute& route = study.found.route;
    method_.modules.denoise = route.denoise;
    method_.modules.correlation = route.correlation;
    method_.modules.cutoff = route.cutoff;
    method_.modules.isolated = route.isolated;
    method_.modules.steps = study.steps;
    method_.unit = study.unit;
    input_.preparation().top = route.top;
    if (study.groups) levels_.items = study.groups->levels;
  }

  MatrixInput input_;
  StudyOptions method_;
  bool sweeps_ = false;
  SweepOptions sweep_;
  std::optional<std::filesystem::path> clinical_;
  Contrast contrast_;
  List levels_;
  List subset_;
  SetInput sets_;
  List marks_;
  bool all_scores_ = false;
  bool all_edges_ = false;
  JobOptions job_;
};

}  // namespace

std::unique_ptr<Command> modules_command() { return std::make_unique<ModulesCommand>(); }

}  // namespace coexkit::cli
