#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <coexkit/io/write.hpp>
#include <coexkit/recode.hpp>

#include "cli/matrix_input.hpp"
#include "cli/module_results.hpp"

namespace coexkit::cli {
namespace {

class DenoiseCommand final : public Command {
 public:
  void declare(Options& options) override {
    input_.declare(options);
    job_.declare(options, "denoise");
  }

  void run(const Invocation& invocation) override {
    Job job(invocation, job_, {"denoised.tsv", "variances.tsv"});
    const ExpressionView input = input_.read(job);
    const auto [values, summary, warnings] = recode(job.context(), input);
    job.warn(warnings);
    io::write_matrix(job.context(), job.file("denoised.tsv"), values.view(), input.genes, input.samples);
    io::write_variances(job.context(), job.file("variances.tsv"), summary, input.genes);
    job.finish({{"samples", values.cols()}, {"genes", values.rows()}, {"recode", cli::account_of(summary)}},
               fmt::format("{} genes in {} samples; {}", values.rows(), values.cols(), cli::describe(summary)));
  }

 private:
  MatrixInput input_;
  JobOptions job_;
};

}  // namespace

std::unique_ptr<Command> denoise_command() { return std::make_unique<DenoiseCommand>(); }

}  // namespace coexkit::cli
