#include "permute/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "core/arithmetic.hpp"
#include "core/digest.hpp"
#include "core/refuse.hpp"
#include "formulas/module_correlation.hpp"
#include "formulas/t_test.hpp"
#include "permute/gene_data.hpp"
#include "permute/plan.hpp"

namespace coexkit {
namespace {

// Without this, a shift in means between the groups would pass for a change in correlation.
Matrix<double> scaled_within_groups(const Workers& workers, Matrix<double> genes, std::span<const Label> labels) {
  Matrix<double> columns(genes.cols(), genes.rows());
  workers.for_rows(genes.rows(), genes.cols(), [&](Index gene) {
    for (const Label group : {kGroupA, kGroupB}) {
      const auto [size, mean, squares] =
          formulas::group_moments(&genes(gene, 0), 1, labels.data(), genes.cols(), group);
      const double scale = squares > 0 ? std::sqrt(static_cast<double>(size - 1) / squares) : 0;
      for (Index s = 0; s < genes.cols(); ++s) {
        if (labels[s] == group) columns(s, gene) = (genes(gene, s) - mean) * scale;
      }
    }
  });
  return columns;
}

}  // namespace

Problem problem_of(const Workers& workers, const Design& design, const WelchT& statistic, std::uint64_t seed) {
  const Index genes = statistic.values.rows();
  const Index samples = statistic.values.cols();
  check_two_groups(design, samples, 2, "a t-test");
  const TRequest request = t_request(design, Variance::unequal, statistic.side);
  return {.plan = plan_relabellings(design, seed),
          .workload = {Task::gene_tests,
                       genes,
                       samples,
                       {genes, bytes_of<double>(genes), static_cast<double>(genes * (samples + 100))}},
          .statistic = fmt::format("t, paired {}, side {}", design.paired, static_cast<int>(statistic.side)),
          .data = digest_of_values(workers, statistic.values),
          .ignores_mirroring = statistic.side == Side::both,
          .bind = [&design, &statistic, request](const Workers& team, Backend& backend) -> Evaluator {
            const auto panels =
                std::make_shared<GenePanels>(upload_panels(team, backend, statistic.values, design));
            return [=, &backend](const Relabellings& batch) {
              return Evaluated{backend.t_statistics(*panels, batch, request).t};
            };
          }};
}

Problem problem_of(const Workers& workers, const Design& design, const ModuleCorrelation& statistic,
                   std::uint64_t seed) {
  const Index samples = statistic.values.cols();
  check_two_groups(design, samples, 4, "comparing correlations");
  const SetMembers members(statistic.sets, statistic.values.rows(), 2);
  Index pairs = 0;
  for (const auto& set : statistic.sets) pairs += triangle_size(std::ssize(set));

  // A member has its spread in each group, its sum of gaps, and its module's start and end.
  const Index member_bytes = 2 * sizeof(formulas::Spread) + sizeof(double) + 2 * sizeof(Index32);
  const Permuting permuting{members.sets(), bytes_of<double>(members.sets()) + member_bytes * members.size(),
                            static_cast<double>(pairs * (2 * samples + 100))};
  return {.plan = plan_relabellings(design, seed),
          .workload = {Task::gene_tests, members.size(), samples, permuting},
          .statistic = "module correlation",
          .data = members.digest_with(workers, statistic.values),
          .ignores_mirroring = true,
          .bind = [&design, &statistic, members](const Workers& team, Backend& backend) -> Evaluator {
            Matrix<double> columns =
                scaled_within_groups(team, unit_rows(team, statistic.values, members.rows), design.labels);
            const auto modules =
                std::make_shared<ModuleColumns>(ModuleColumns{backend.upload(std::move(columns)), members.ends});
            return [=, &backend](const Relabellings& batch) {
              return Evaluated{backend.module_correlations(*modules, batch)};
            };
          }};
}

Problem problem_of(const Workers& /*workers*/, const Design& design, const CustomStatistic& statistic,
                   std::uint64_t seed) {
  const Index tests = statistic.tests;
  if (tests < 1 || tests > std::numeric_limits<Index32>::max() || !statistic.evaluate) {
    refuse("a custom statistic needs a function, and from 1 to 2^31 - 1 tests; it has {}", tests);
  }
  if (statistic.rows_at_once < 1 || statistic.rows_at_once > 1 << 20)
    refuse("rows_at_once is {}; it must be from 1 to 2^20", statistic.rows_at_once);
  const auto evaluate = [&statistic](const Workers& team, const Matrix<Label>& labels) {
    constexpr Index kChunksPerThread = 4;
    // A value that the caller forgets to fill is then reported.
    Matrix<double> values(labels.rows(), statistic.tests, kNan);
    const Index chunk =
        round_up(ceil_div(labels.rows(), kChunksPerThread * team.threads()), statistic.rows_at_once);
    team.for_chunks(labels.rows(), chunk, [&](Index begin, Index end) {
      statistic.evaluate({&labels(begin, 0), end - begin, labels.cols()},
                         values.values().subspan(begin * statistic.tests, (end - begin) * statistic.tests));
    });
    return values;
  };
  return {.plan = plan_relabellings(design, seed),
          .workload = {Task::gene_tests, 0, std::ssize(design.labels), {tests, bytes_of<double>(tests), 0}},
          .statistic = "custom",
          .data = statistic.identity,
          .bind = [evaluate](const Workers& team, Backend& backend) -> Evaluator {
            return [=, &team, &backend](Relabellings batch) {
              return Evaluated{backend.upload(evaluate(team, backend.download(std::move(batch.labels))))};
            };
          },
          .rows_at_once = statistic.rows_at_once};
}

}  // namespace coexkit
