#include "cli/module_results.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

namespace coexkit::cli {
namespace {

using io::Json;

// From cluster 1 on.
std::vector<Index> cluster_sizes(const ModulesResult& result) {
  std::vector<Index> sizes(std::ranges::max(result.cluster));
  for (const Index cluster : result.cluster) {
    if (cluster > 0) ++sizes[cluster - 1];
  }
  return sizes;
}

std::vector<Index> module_sizes(const ModulesResult& result) {
  return {std::from_range, result.modules | std::views::transform(&Module::size)};
}

Index linked_genes(const ModulesResult& result) {
  return std::ssize(result.degree) - std::ranges::count(result.degree, 0);
}

std::string describe_sizes(std::string_view kind, std::span<const Index> sizes) {
  constexpr std::size_t kShown = 10;
  if (sizes.empty()) return fmt::format("No {}s", kind);
  return fmt::format("{} {}{} of {}{} genes", sizes.size(), kind, sizes.size() == 1 ? "" : "s",
                     fmt::join(sizes.first(std::min(sizes.size(), kShown)), ", "),
                     sizes.size() > kShown ? ", ..." : "");
}

Json account_of(const ChanceCheck& check, std::span<const std::string> samples) {
  Json replicates = Json::array();
  for (const auto& set : check.replicates) {
    Json& names = replicates.emplace_back();
    for (const Index sample : set) names.push_back(samples[sample]);
  }
  return {{"cutoff", check.chosen.cutoff},
          {"edges", check.chosen.edges},
          {"chance_edges", check.chosen.chance_edges},
          {"passes", check.chosen.passes},
          {"replicates", replicates}};
}

}  // namespace

Json account_of(const RecodeSummary& summary) {
  Json account{{"essential_dimension", summary.essential_dimension},
               {"applicability", std::string(1, static_cast<char>(summary.applicability))}};
  for (const auto kind : {Significance::significant, Significance::non_significant, Significance::silent}) {
    account[fmt::format("{}_genes", io::name_of(kind))] = std::ranges::count(summary.significance, kind);
  }
  return account;
}

std::string describe(const RecodeSummary& summary) {
  return fmt::format("RECODE kept {} dimensions (class {})", summary.essential_dimension,
                     static_cast<char>(summary.applicability));
}

void add_module_results(Json& account, const ExpressionView& input, const ModulesResult& result) {
  account["recode"] = result.recode ? account_of(*result.recode) : Json();
  account["chance_check"] = result.chance ? account_of(*result.chance, input.samples) : Json();
  account["edges"] = result.network.edge_count;
  account["linked_genes"] = linked_genes(result);
  account["cluster_sizes"] = cluster_sizes(result);
  account["module_sizes"] = module_sizes(result);
}

std::string describe_modules(const ModulesResult& result) {
  const ModulesRoute& route = result.route;
  std::string text =
      fmt::format("{} genes in {} samples", result.cluster.size(), result.preparation.size_factors.size());
  if (result.recode) text += "; " + cli::describe(*result.recode);
  if (!route.cutoff) return text + "\nNo modules: no cutoff passes the chance check";
  text += fmt::format("\n{} edges among {} genes ({}, cutoff {})", result.network.edge_count, linked_genes(result),
                      io::name_of(route.correlation), *route.cutoff);
  if (result.chance) text += fmt::format("; shuffled data gives {}", result.chance->chosen.chance_edges);
  return fmt::format("{}\n{}\n{}", text, describe_sizes("cluster", cluster_sizes(result)),
                     describe_sizes("module", module_sizes(result)));
}

}  // namespace coexkit::cli
