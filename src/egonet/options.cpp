#include "egonet/options.hpp"

#include "core/refuse.hpp"
#include "permute/engine.hpp"

namespace coexkit {

EgonetOptions options_of(EgoPreset preset) {
  EgonetOptions options{.search = {.cutoff = 0.8,
                                   .importance = Importance::degree,
                                   .max_egos = std::nullopt,
                                   .candidates = std::nullopt,
                                   .grow_to = 1,
                                   .max_size = std::nullopt,
                                   .score = SvmMeasure::auc}};
  if (preset == EgoPreset::prednisolone) {
    options.folds.count = 3;
    options.alpha = 0.01;
    options.min_auc = 0.9;
    options.min_size = 15;
  } else {
    options.search.gene_p = 0.05;
    options.min_auc = 0.8;
  }
  return options;
}

void check_options(const EgonetOptions& options) {
  const auto require = [](bool holds, std::string_view name, auto value, std::string_view range) {
    if (!holds) refuse("{} is {}; it must be {}", name, value, range);
  };
  const SearchOptions& search = options.search;
  const double gene_p = search.gene_p.value_or(1);
  require(search.cutoff >= 0 && search.cutoff < 1, "--cutoff", search.cutoff, "at least 0 and under 1");
  require(gene_p > 1e-300 && gene_p <= 1, "--gene-p", gene_p, "over 1e-300 and at most 1");
  check_range("--min-auc", options.min_auc, 0, 1);
  if (search.max_egos) check_at_least("--max-egos", *search.max_egos, 1);
  if (search.candidates) check_at_least("--candidates", *search.candidates, 1);
  check_at_least("--grow-to", search.grow_to, 1);
  check_at_least("--min-size", options.min_size, 1);
  check_range("--attract-permutations", options.attract_permutations, 1, kMostPermutations);
  check_at_least("--min-set-size", options.set_sizes.least, 2);
  if (!search.max_size) return;
  require(*search.max_size >= search.grow_to, "--max-size", *search.max_size,
          fmt::format("at least --grow-to, which is {}", search.grow_to));
  require(*search.max_size >= options.min_size, "--max-size", *search.max_size,
          fmt::format("at least --min-size, which is {}", options.min_size));
}

}  // namespace coexkit
