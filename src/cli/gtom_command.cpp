#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <coexkit/correlation.hpp>
#include <coexkit/gtom.hpp>
#include <coexkit/io/write.hpp>

#include "cli/file_input.hpp"
#include "cli/matrix_input.hpp"

namespace coexkit::cli {
namespace {

class GtomCommand final : public Command {
 public:
  void declare(Options& options) override {
    input_.declare(options, "A network, or with --scale an expression matrix");
    network_.declare(options);
    input_.declare_preparation(options);
    options.choice("--correlation", correlation_, "For a matrix [pearson]");
    options.add("--cutoff", "R", cutoff_, "For a matrix: least correlation of an edge [0.7]");
    options.flag("--absolute", absolute_, "For a matrix: link opposed genes too");
    options.add("--steps", "M", method_.steps, "Longest path that makes two genes neighbours");
    job_.declare(options, "gtom");
  }

  void run(const Invocation& invocation) override {
    Job job(invocation, job_, {"gtom.tsv", "dropped.tsv"});
    io::Json account;
    const bool is_matrix = input_.has_scale() || input_.has_preparation() || correlation_ || cutoff_ || absolute_;
    const auto [network, genes] = is_matrix ? link_matrix(job, account) : network_.read_as_bits(job, input_.path());
    const GtomResult overlap = gtom(job.context(), network, method_);
    io::write_matrix(job.context(), job.file("gtom.tsv"), overlap, genes);

    const Index edges = network.edge_count();
    account.update({{"genes", genes.size()}, {"edges", edges}, {"linked_genes", overlap.linked.size()}});
    job.finish(account, fmt::format("{} edges among {} of {} genes", edges, overlap.linked.size(), genes.size()));
  }

 private:
  io::NamedNetwork link_matrix(Job& job, io::Json& account) {
    const ExpressionView input = input_.read(job);
    const auto [values, preparation] = prepare(job.context(), input, input_.preparation());
    job.warn(preparation.warnings);
    account = input_.record(job, preparation);

    const NetworkOptions defaults;
    const NetworkOptions options{correlation_.value_or(defaults.correlation), cutoff_.value_or(defaults.cutoff),
                                 absolute_};
    correlation_ = options.correlation;
    cutoff_ = options.cutoff;
    return {correlation_network(job.context(), values.view(), options).edges,
            io::analysed_names(preparation, input.genes)};
  }

  MatrixInput input_;
  NetworkInput network_;
  std::optional<Correlation> correlation_;
  std::optional<double> cutoff_;
  bool absolute_ = false;
  GtomOptions method_;
  JobOptions job_;
};

}  // namespace

std::unique_ptr<Command> gtom_command() { return std::make_unique<GtomCommand>(); }

}  // namespace coexkit::cli
