#include <algorithm>
#include <numeric>

#include "core/arithmetic.hpp"
#include "stratify/leading.hpp"
#include "support/cohorts.hpp"
#include "support/inputs.hpp"
#include "support/reference.hpp"
#include "support/targets.hpp"

namespace coexkit::test {
namespace {

using PatientOperations = OnEveryTarget;

formulas::Strongest plain_partner(const Matrix<double>& dots, Index gene, bool absolute) {
  const auto weight = [&](Index other) {
    const double dot = other == gene ? 0 : dots(gene, other);
    return absolute ? std::abs(dot) : dot;
  };
  double best = 0;
  for (Index other = 0; other < dots.cols(); ++other) best = std::max(best, weight(other));
  Index first = 0;
  while (weight(first) < best * (1 - 1e-12)) ++first;
  return {best, first};
}

TEST_P(PatientOperations, BestPartners) {
  std::vector<MatrixCase> cases = matrix_cases();
  cases.push_back({"several tiles, with many ties", normal_matrix(801, 5, 1)});
  for (const auto& [name, values] : cases) {
    const Matrix<double> unit = plain_unit_rows(values.view(), Correlation::spearman);
    const Matrix<double> dots = plain_product(unit.view(), unit.view().transposed());
    for (const bool absolute : {false, true}) {
      Backend& backend = backend_for({Task::partners, unit.rows(), unit.cols()});
      const auto found = backend.best_partners(backend.upload(Matrix(unit.view())), absolute);
      for (Index gene = 0; gene < unit.rows(); ++gene) {
        const auto expected = plain_partner(dots, gene, absolute);
        ASSERT_NEAR(found[gene].weight, expected.weight, 1e-13) << name;
        ASSERT_TRUE(expected.weight < 1e-9 || found[gene].item == expected.item) << name << gene;
      }
    }
  }
}

Matrix<double> plain_normalised(const Matrix<double>& w) {
  Matrix<double> p(w.rows(), w.cols(), 0.0);
  for (Index i = 0; i < w.rows(); ++i) {
    const double sum = std::accumulate(w.row(i).begin(), w.row(i).end(), -w(i, i));
    for (Index j = 0; j < w.cols(); ++j) {
      const double share = i == j ? 0.5 : w(i, j) / (2 * sum);
      p(i, j) += share / 2;
      p(j, i) += share / 2;
    }
  }
  return p;
}

Matrix<double> plain_sparse(const Matrix<double>& p, Index neighbours) {
  Matrix<double> s(p.rows(), p.cols(), 0.0);
  for (Index i = 0; i < p.rows(); ++i) {
    std::vector<Index> order = all_indices(p.cols());
    std::ranges::stable_sort(order, {}, [&](Index j) { return p(i, j); });
    double sum = 0;
    for (const Index j : std::span(order).last(neighbours)) sum += s(i, j) = p(i, j);
    for (double& value : s.row(i)) value /= sum;
  }
  return s;
}

// Of all the views but one, which may be none of them.
Matrix<double> mean_of_views(const std::vector<Matrix<double>>& views, std::size_t but) {
  Matrix<double> mean(views[0].rows(), views[0].cols(), 0.0);
  const auto count = static_cast<double>(views.size() - (but < views.size() ? 1 : 0));
  for (std::size_t view = 0; view < views.size(); ++view) {
    for (std::size_t k = 0; view != but && k < mean.values().size(); ++k)
      mean.values()[k] += views[view].values()[k] / count;
  }
  return mean;
}

Matrix<double> plain_fusion(std::vector<Matrix<double>> views, Index neighbours, Index rounds) {
  std::vector<Matrix<double>> sparse;
  for (Matrix<double>& view : views) sparse.push_back(plain_sparse(view = plain_normalised(view), neighbours));
  for (Index round = 0; round < rounds; ++round) {
    std::vector<Matrix<double>> next;
    for (const Matrix<double>& s : sparse) {
      const Matrix<double> mixed = plain_product(s.view(), mean_of_views(views, next.size()).view());
      next.push_back(plain_normalised(plain_product(mixed.view(), s.view().transposed())));
    }
    views = std::move(next);
  }
  return plain_normalised(mean_of_views(views, views.size()));
}

TEST_P(PatientOperations, Fusion) {
  for (const auto [size, count, neighbours] : {std::array<Index, 3>{3, 2, 1}, {16, 2, 15}, {71, 3, 7}}) {
    std::vector<SymmetricMatrix<double>> views;
    std::vector<Matrix<double>> squares;
    formulas::Random random = seeded(size);
    for (Index view = 0; view < count; ++view) {
      SymmetricMatrix<double>& packed = views.emplace_back(size);
      Matrix<double>& square = squares.emplace_back(size, size);
      for (Index i = 0; i < size; ++i) {
        for (Index j = 0; j <= i; ++j) packed(i, j) = square(i, j) = square(j, i) = std::pow(random.uniform(), 4);
      }
    }
    const auto least = context().runtime().backend_for({Task::fusion}).least_memory({Task::fusion, size, count});
    EXPECT_TRUE(is_near(join_views(context(GetParam().tight ? least : std::nullopt), std::move(views),
                                   {.neighbours = neighbours, .rounds = 3}),
                        plain_fusion(std::move(squares), neighbours, 3).view(), 1e-14))
        << size;
  }
}

// At this size the solver iterates, and the largest values repeat.
TEST_P(PatientOperations, LeadingEigenpairs) {
  constexpr Index kSize = 201;
  const std::vector<double> expected{3, 3, 2.5};
  const Matrix<double> mirror = reflection(kSize, 1);
  Matrix<double> stretched(mirror.view());
  for (Index i = 0; i < kSize; ++i) {
    for (Index j = 0; j < kSize; ++j) stretched(i, j) *= j < 3 ? expected[j] : 2 - fraction(j, 20);
  }
  const Matrix<double> matrix = plain_product(stretched.view(), mirror.view());
  const auto least = context().runtime().backend_for({Task::spectrum}).least_memory({Task::spectrum, kSize});
  const auto [values, vectors] =
      leading_eigenpairs(context(GetParam().tight ? least : std::nullopt).runtime(), Matrix(matrix.view()), 3);
  const Matrix<double> images = plain_product(vectors.view(), matrix.view());
  EXPECT_TRUE(is_near(plain_product(images.view(), vectors.view().transposed()),
                      matrix_of({{3, 0, 0}, {0, 3, 0}, {0, 0, 2.5}}).view(), 1e-11));
  EXPECT_TRUE(is_near(matrix_of({values}), matrix_of({expected}).view(), 1e-11));
}

TEST_P(PatientOperations, StratifyGivesTheCpusGroups) {
  Patients cohort({.patients = 45});
  cohort.clinical.partitions = {"stage"};
  const auto run = [&](Context& on) {
    return stratify(on, cohort.views(), cohort.clinical, {},
                    {.fuse = {.lmqcm = kLooseModules, .similarity = {.rounds = 5}}});
  };
  const StratifyResult expected = on_the_best_cpu(run);
  const StratifyResult found = run(context());
  EXPECT_EQ(found.groups.labels, expected.groups.labels);
  ASSERT_EQ(found.fused.views[0].modules.size(), expected.fused.views[0].modules.size());
  EXPECT_EQ(found.fused.views[0].modules.at(0).genes, expected.fused.views[0].modules.at(0).genes);
  for (Index i = 1; i < 45; ++i) ASSERT_NEAR(found.fused.similarity(i, 0), expected.fused.similarity(i, 0), 1e-10);
}

RUN_ON_EVERY_TARGET(PatientOperations);

}  // namespace
}  // namespace coexkit::test
