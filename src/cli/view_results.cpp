#include "cli/view_results.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <ranges>

#include <coexkit/io/write_patients.hpp>

namespace coexkit::cli {

io::Json record(Job& job, std::span<const View> views, const FuseResult& fused) {
  io::write_modules(job.context(), job.file("modules.tsv"), views, fused);
  io::write_eigengenes(job.context(), job.file("eigengenes.tsv"), views, fused);
  io::write_dropped(job.context(), job.file("dropped.tsv"), views, fused);
  io::Json account{{"patients", fused.patients.size()}, {"left_out", fused.left_out.size()}};
  for (const auto& [input, view] : std::views::zip(views, fused.views)) {
    std::vector<std::size_t> sizes;
    for (const EigengeneModule& module : view.modules) sizes.push_back(module.genes.size());
    account["views"].push_back({{"name", input.name},
                                {"input_genes", input.expression.genes.size()},
                                {"genes", view.preparation.genes.size()},
                                {"normalise", io::name_of(view.preparation.normalise)},
                                {"structure", view.structure},
                                {"used", view.used},
                                {"module_sizes", sizes}});
  }
  return account;
}

std::string describe_views(std::span<const View> views, const FuseResult& fused, Features features) {
  std::string text = fmt::format("{} patients", fused.patients.size());
  for (const auto& [input, view] : std::views::zip(views, fused.views)) {
    text += fmt::format("\n{}: {} rows", input.name, view.preparation.genes.size());
    if (!view.used) {
      text += ", left out";
    } else if (features != Features::rows) {
      text += fmt::format(", {} module{}", view.modules.size(), view.modules.size() == 1 ? "" : "s");
    }
  }
  return text;
}

}  // namespace coexkit::cli
