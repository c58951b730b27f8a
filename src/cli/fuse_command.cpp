#include <nlohmann/json.hpp>

#include <coexkit/io/write_patients.hpp>

#include "cli/view_input.hpp"
#include "cli/view_options.hpp"
#include "cli/view_results.hpp"

namespace coexkit::cli {
namespace {

class FuseCommand final : public Command {
 public:
  void declare(Options& options) override {
    input_.declare(options, method_.prepare);
    cli::declare(options, method_);
    job_.declare(options, "fuse", JobOptions::Seed::none);
  }

  void run(const Invocation& invocation) override {
    Job job(invocation, job_, {"similarity.tsv", "left_out.tsv", "modules.tsv", "eigengenes.tsv", "dropped.tsv"});
    const std::span<const View> views = input_.read(job, method_.prepare);
    const FuseResult result = fuse(job.context(), views, method_);
    job.warn(result.warnings);
    io::write_similarity(job.context(), job.file("similarity.tsv"), result.similarity, result.patients);
    io::write_left_out(job.context(), job.file("left_out.tsv"), result.left_out);
    job.finish(record(job, views, result), describe_views(views, result, method_.features));
  }

 private:
  ViewInput input_;
  FuseOptions method_{.features = Features::rows};
  JobOptions job_;
};

}  // namespace

std::unique_ptr<Command> fuse_command() { return std::make_unique<FuseCommand>(); }

}  // namespace coexkit::cli
