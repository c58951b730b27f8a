#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include <coexkit/io/report.hpp>
#include <coexkit/io/write_comparison.hpp>

#include "cli/comparison_input.hpp"
#include "cli/file_input.hpp"
#include "cli/fold_input.hpp"
#include "cli/permutation_run.hpp"
#include "cli/set_input.hpp"

namespace coexkit::cli {
namespace {

Index count_significant(const EgonetResult& result) {
  return std::ranges::count_if(result.modules, &EgoModule::significant);
}

Index count_distinct(const EgonetResult& result) {
  return std::ranges::count_if(result.modules,
                               [](const EgoModule& module) { return module.significant && !module.same_as; });
}

std::string describe(const EgonetResult& result, const Comparison& comparison) {
  std::string text = fmt::format("{}\n{} of {} genes are in the network; {} keep an edge, and there are {} edges",
                                 describe_groups(comparison.levels, comparison.design), result.matched_genes,
                                 comparison.expression.genes.size(), result.genes.size(), result.edges.size());
  if (result.modules.empty()) return text + "\nNo modules";
  const EgoModule& best = result.modules.front();
  text += fmt::format(
      "\n{} of {} modules are significant ({} distinct), by {}\nThe best grows from {} to {} genes, with AUC "
      "{:.3f}",
      count_significant(result), result.modules.size(), count_distinct(result), describe_relabellings(result.null),
      comparison.expression.genes[best.genes.front()], best.genes.size(), best.growth.back().auc);
  return std::isnan(result.nested_auc) ? text
                                       : fmt::format("{}; on new samples, expect {:.3f}", text, result.nested_auc);
}

class EgonetCommand final : public Command {
 public:
  void declare(Options& options) override {
    input_.declare(options);
    options.add("--network", "FILE", network_, "Interactions: edges, STRING links, SIF or adjacency lists")
        .required = true;
    network_input_.declare(options);
    declare_preset(options);
    declare_search(options, method_.search);
    folds_.declare(options, method_.folds);
    options.choice("--test", method_.test,
                   "Repeat the search for each relabelling, or refit as published (invalid)");
    options.add("--permutations", "B", method_.permutations, "Relabellings to draw");
    options.add("--stop-after", "H", method_.stop_after,
                "Stop once H relabellings have beaten every module; 20 is good");
    options.add("--alpha", "LEVEL", method_.alpha, "Of significance");
    options.add("--min-auc", "AUC", method_.min_auc, "Of a significant module");
    options.add("--min-size", "N", method_.min_size, "Of a significant module");
    sets_.declare(options, method_.set_sizes, "Pathways");
    options.add("--attract-permutations", "B", method_.attract_permutations,
                "Relabellings for the test of pathways");
    run_.declare(options);
    job_.declare(options, "egonet");
  }

  void run(const Invocation& invocation) override {
    run_.check(invocation);
    Job job(invocation, job_,
            {"modules.tsv", "genes.tsv", "edges.tsv", "growth.tsv", "decisions.tsv", "folds.tsv", "null.tsv",
             "enrichment.tsv", "attract.tsv", "samples.tsv", "dropped.tsv", "report.html"},
            Job::Devices::several);
    Comparison comparison;
    Interactions interactions;
    std::vector<GeneSet> sets;
    if (invocation.leads()) {
      comparison = input_.read(job, job_.seed);
      folds_.read(job, comparison, method_.folds, input_.read_options());
      interactions = network_input_.read(job, network_);
      sets = sets_.read(job);
    }
    // Pathways take no part in the relabellings.
    job.share(comparison, method_.folds.given, interactions);
    method_.seed = job_.seed;
    EgonetResult result;
    const auto workflow = [&](const Execution& execution) {
      result = egonet(job.context(), comparison, interactions, sets, method_, execution);
    };
    if (!run_.carry_out(job, workflow)) return;
    job.warn(result.warnings);
    const io::Json account = record_results(job, result, comparison);
    job.report([&](const io::ReportOptions& options) {
      return io::egonet_report(job.context(), comparison, result, method_, options);
    });
    job.finish(account, describe(result, comparison));
  }

 private:
  // Options are set in the order of their declaration, so those that follow win over the preset.
  void declare_preset(Options& options) {
    Option& option = options.choice("--preset", preset_, "The settings of a published study; other options win");
    option.set = [this](std::string_view text) {
      parse(text, preset_.emplace());
      method_ = options_of(*preset_);
    };
  }

  static void declare_search(Options& options, SearchOptions& search) {
    options.add("--cutoff", "R", search.cutoff, "An edge needs a larger |r|");
    options.add("--gene-p", "P|none", search.gene_p, "And a smaller one-sided p at both ends");
    options.choice("--importance", search.importance, "How genes are ranked as egos");
    options.add("--max-egos", "N|none", search.max_egos, "Of the top 5% of genes");
    options.add("--candidates", "N|none", search.candidates, "Neighbours to try at each step");
    options.add("--grow-to", "N", search.grow_to, "A smaller module always takes its best candidate");
    options.add("--max-size", "N|none", search.max_size, "Of a module");
    options.choice("--score", search.score, "What a step must improve");
  }

  io::Json record_results(Job& job, const EgonetResult& result, const Comparison& comparison) {
    Context& context = job.context();
    io::write_ego_modules(context, job.file("modules.tsv"), result, comparison);
    io::write_ego_genes(context, job.file("genes.tsv"), result, comparison);
    io::write_ego_edges(context, job.file("edges.tsv"), result, comparison);
    io::write_ego_growth(context, job.file("growth.tsv"), result, comparison);
    io::write_ego_decisions(context, job.file("decisions.tsv"), result, comparison);
    io::write_folds(context, job.file("folds.tsv"), result.folds, comparison.expression.samples);
    io::write_null(context, job.file("null.tsv"), result.null);

    io::Json account = input_.record(job, comparison);
    account.update({{"matched_genes", result.matched_genes},
                    {"background_genes", result.background_genes},
                    {"interactions", result.interactions},
                    {"network_genes", result.genes.size()},
                    {"edges", result.edges.size()},
                    {"modules", result.modules.size()},
                    {"significant", count_significant(result)},
                    {"distinct", count_distinct(result)},
                    {"nested_auc", result.nested_auc}});
    account.update(cli::account_of(result.null));
    if (result.pathways) {
      io::write_attract(context, job.file("attract.tsv"), *result.pathways);
      account["enrichment"] = record(job, result.pathways->enrichment);
    }
    return account;
  }

  ComparisonInput input_{ComparisonInput::Use::permuting};
  std::filesystem::path network_;
  NetworkInput network_input_;
  std::optional<EgoPreset> preset_;
  EgonetOptions method_;
  FoldInput folds_;
  SetInput sets_;
  PermutationRun run_;
  JobOptions job_;
};

}  // namespace

std::unique_ptr<Command> egonet_command() { return std::make_unique<EgonetCommand>(); }

}  // namespace coexkit::cli
