#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include <coexkit/io/write_comparison.hpp>

#include "cli/comparison_input.hpp"
#include "cli/set_input.hpp"

namespace coexkit::cli {
namespace {

class DifferentialCommand final : public Command {
 public:
  void declare(Options& options) override {
    input_.declare(options);
    declare_calls(options, method_);
    sets_.declare(options, method_.set_sizes, "Pathways to test the called genes against");
    job_.declare(options, "differential");
  }

  void run(const Invocation& invocation) override {
    Job job(invocation, job_, {"differential.tsv", "enrichment.tsv", "samples.tsv", "dropped.tsv"});
    const Comparison comparison = input_.read(job, job_.seed);
    method_.each_against_rest = !input_.has_contrast();
    const DifferentialResult result = differential(job.context(), comparison, sets_.read(job), method_);

    io::write_differences(job.context(), job.file("differential.tsv"), result.groups, comparison.expression.genes);
    io::Json account = input_.record(job, comparison);
    std::string findings = describe_groups(comparison.levels, comparison.design);
    for (const GroupDifferences& group : result.groups) {
      const Index up = std::ranges::count(group.genes, Call::up, &GeneDifference::call);
      const Index down = std::ranges::count(group.genes, Call::down, &GeneDifference::call);
      account["called"].push_back({{"group", group.group}, {"against", group.against}, {"up", up}, {"down", down}});
      findings += fmt::format("\n{}: {} genes up and {} down, of {}", group.group, up, down, group.genes.size());
    }
    if (result.enrichment) {
      job.warn(result.enrichment->warnings);
      account["enrichment"] = record(job, *result.enrichment);
    }
    job.finish(account, findings);
  }

 private:
  ComparisonInput input_{ComparisonInput::Use::gene_by_gene};
  DifferentialOptions method_;
  SetInput sets_;
  JobOptions job_;
};

}  // namespace

std::unique_ptr<Command> differential_command() { return std::make_unique<DifferentialCommand>(); }

}  // namespace coexkit::cli
