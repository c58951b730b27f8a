#include <fmt/format.h>

#include <ranges>

#include <coexkit/io/write_study.hpp>

#include "core/arithmetic.hpp"
#include "io/table_writer.hpp"

namespace coexkit::io {
namespace {

using Path = std::filesystem::path;

void add_test(Rows& out, const RandomSetTest& test) {
  out.add(test.value, test.random_mean, test.z, test.p, test.q, test.significant);
}

}  // namespace

void write_unit_overlaps(Context& context, const Path& path, const CohortComparison& comparison) {
  const auto format = [&](Index k, Rows& out) {
    const auto& [first, second, genes, row_share, jaccard, fold, p, q] = comparison.overlaps[k];
    out.finish(first, second, genes, row_share, jaccard, fold, p, q);
  };
  write_table(context, path, {"first", "second", "genes", "row_share", "jaccard", "fold", "p", "q"},
              {std::ssize(comparison.overlaps), format});
}

void write_unit_fates(Context& context, const Path& path, const CohortComparison& comparison) {
  std::vector<std::string> header{"cohort",     "unit",    "size",    "shared",
                                  "best_match", "jaccard", "match_q", "own_correlation"};
  for (const std::string_view test : {"density", "preservation"}) {
    for (const std::string_view figure : {"", "_random", "_z", "_p", "_q", "_significant"})
      header.push_back(fmt::format("{}{}", test, figure));
  }
  const auto format = [&](Index cohort, Rows& out) {
    for (const UnitFate& unit : comparison.cohorts[cohort].units) {
      out.add(cohort + 1, unit.number, unit.size, unit.shared);
      if (unit.best_match) {
        const UnitOverlap& match = comparison.overlaps[*unit.best_match];
        out.add(cohort == 0 ? match.second : match.first, match.jaccard, match.q);
      } else {
        out.add(kNan, kNan, kNan);
      }
      out.add(unit.own_correlation);
      add_test(out, unit.density);
      add_test(out, unit.preservation);
      out.finish();
    }
  };
  write_table(context, path, header, {std::ssize(comparison.cohorts), format});
}

void write_compared_genes(Context& context, const Path& path, const CohortComparison& comparison,
                          std::array<Names, 2> genes) {
  for (const auto& [cohort, names] : std::views::zip(comparison.cohorts, genes))
    check_name_count(names, std::ssize(cohort.found.cluster));
  const auto format = [&](Index k, Rows& out) {
    const ComparedCohort& cohort = comparison.cohorts[k];
    std::vector<bool> is_shared(genes[k].size());
    for (const Index gene : cohort.shared) is_shared[gene] = true;
    for (const auto& [gene, name] : std::views::enumerate(genes[k]))
      out.finish(k + 1, name, cohort.found.cluster[gene], cohort.found.module[gene], cohort.found.degree[gene],
                 bool{is_shared[gene]});
  };
  write_table(context, path, {"cohort", "gene", "cluster", "module", "degree", "shared"},
              {std::ssize(comparison.cohorts), format});
}

}  // namespace coexkit::io
