#include <nlohmann/json.hpp>

#include "cli/view_input.hpp"
#include "cli/view_options.hpp"
#include "cli/view_results.hpp"
#include "core/lists.hpp"
#include "core/refuse.hpp"

namespace coexkit::cli {
namespace {

class LmqcmCommand final : public Command {
 public:
  void declare(Options& options) override {
    input_.declare(options, prepare_);
    cli::declare(options, method_);
    job_.declare(options, "lmqcm", JobOptions::Seed::none);
  }

  void run(const Invocation& invocation) override {
    Job job(invocation, job_, {"modules.tsv", "eigengenes.tsv", "dropped.tsv"});
    const std::span<const View> views = input_.read(job, prepare_);
    if (views.size() > 1)
      refuse("lmqcm takes one matrix, and has {}; coexkit stratify takes several", views.size());
    const ExpressionView& expression = views.front().expression;
    Prepared prepared = prepare(job.context(), expression, prepare_);
    job.warn(prepared.preparation.warnings);

    FuseResult result;
    result.patients.append_range(expression.samples);
    ViewAccount& view = result.views.emplace_back(ViewAccount{std::move(prepared.preparation)});
    view.modules = lmqcm(job.context(), prepared.values.view(), method_);
    for (EigengeneModule& module : view.modules) module.genes = picked(view.preparation.genes, module.genes);
    if (view.modules.empty())
      job.warn({fmt::format("there is no module: no set grew to --min-size {}", method_.min_size)});
    job.finish(record(job, views, result), describe_views(views, result, Features::eigengenes));
  }

 private:
  ViewInput input_;
  PrepareOptions prepare_;
  LmqcmOptions method_;
  JobOptions job_;
};

}  // namespace

std::unique_ptr<Command> lmqcm_command() { return std::make_unique<LmqcmCommand>(); }

}  // namespace coexkit::cli
