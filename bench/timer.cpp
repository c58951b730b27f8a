// coexkit's side of compare.py: times one call of the public API, and saves enough of the answer to check it.
//
//   coexkit_timer cpu|cuda WORK SETTING INPUT OUTPUT

#include <cmath>
#include <numeric>

#include <coexkit/gtom.hpp>
#include <coexkit/lmqcm.hpp>
#include <coexkit/modules.hpp>
#include <coexkit/permute.hpp>
#include <coexkit/similarity.hpp>

#include "core/refuse.hpp"
#include "simulated_study.hpp"
#include "timed_program.hpp"

namespace coexkit {
namespace {

// Of a large square answer, every so many rows are checked.
constexpr Index kRowStep = 97;

template <class Square>
Matrix<double> some_rows(const Square& square, Index size) {
  return tabulate((size + kRowStep - 1) / kRowStep, size,
                  [&](Index i, Index j) { return square(i * kRowStep, j); });
}

Matrix<double> as_row(const std::vector<Index>& values) {
  return tabulate(1, std::ssize(values), [&](Index /*i*/, Index j) { return values[j]; });
}

SymmetricMatrix<double> distances_between(const Matrix<double>& points) {
  SymmetricMatrix<double> distances(points.rows());
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index j = 0; j <= i; ++j) {
      const auto squared_gap = [](double a, double b) { return (a - b) * (a - b); };
      const auto row = points.row(i);
      distances(i, j) = std::sqrt(
          std::inner_product(row.begin(), row.end(), points.row(j).begin(), 0.0, std::plus(), squared_gap));
    }
  }
  return distances;
}

// The labels are the first row.
Design design_in(const Matrix<double>& input) { return {{input.row(0).begin(), input.row(0).end()}}; }

Matrix<double> fit_svms(Context& context, const Matrix<double>& input) {
  SvmScore score{
      .values = input.view(), .sets = {}, .folds = {.given = {input.row(1).begin(), input.row(1).end()}}};
  for (Index first = 2; first < input.rows(); first += kGenesPerSet) {
    std::vector<Index>& set = score.sets.emplace_back(kGenesPerSet);
    std::ranges::iota(set, first);
  }
  const Matrix<float> decisions = timed([&] { return cross_validate(context, design_in(input), score); }).decisions;
  return tabulate(decisions.rows(), decisions.cols(), decisions.view());
}

Matrix<double> max_t(Context& context, const Matrix<double>& input, Index permutations) {
  const WelchT statistic{{&input(1, 0), input.rows() - 1, input.cols()}};
  const PermuteResult result =
      timed([&] { return permute(context, design_in(input), statistic, {permutations, 1, Correction::max_t}); });
  return tabulate(2, input.rows() - 1,
                  [&](Index row, Index k) { return row == 0 ? result.tests[k].raw.p : result.tests[k].p_family; });
}

// The input is the number of genes and the sizes of the two groups.
Matrix<double> search_egos(Context& context, const Matrix<double>& input, Index permutations) {
  const auto size = [&](Index k) { return static_cast<Index>(input(0, k)); };
  const SimulatedStudy study(context, size(0), size(1), size(2), 1);
  const EgonetResult result = timed(
      [&] { return egonet(context, study.comparison, study.interactions, {}, {.permutations = permutations}); });
  return tabulate(1, std::ssize(result.null.maxima), [&](Index /*i*/, Index k) { return result.null.maxima[k]; });
}

// A row per module, with a 1 for each of its genes.
Matrix<double> find_quasi_cliques(Context& context, const Matrix<double>& input) {
  const std::vector<EigengeneModule> modules = timed([&] { return lmqcm(context, input.view()); });
  return tabulate(std::ssize(modules), input.rows(),
                  [&](Index k, Index gene) { return std::ranges::binary_search(modules[k].genes, gene); });
}

// The input is the views' similarities, one square under another.
Matrix<double> fuse_views(Context& context, const Matrix<double>& input) {
  const Index size = input.cols();
  const auto packed = [&] {
    std::vector<SymmetricMatrix<double>> views;
    for (Index row = 0; row < input.rows(); ++row) {
      if (row % size == 0) views.emplace_back(size);
      std::copy_n(input.row(row).begin(), row % size + 1, views.back().lower_row(row % size).begin());
    }
    return views;
  };
  return some_rows(timed(packed, [&](auto views) { return join_views(context, std::move(views)); }), size);
}

Matrix<double> run(Context& context, const std::string& work, double setting, const Matrix<double>& input) {
  const MatrixView<double> x = input.view();
  if (work == "edges")
    return as_row(timed([&] { return correlation_network(context, x, {.cutoff = setting}); }).edges.degrees());
  if (work == "pearson" || work == "spearman") {
    const CorrelateOptions options{work == "pearson" ? Correlation::pearson : Correlation::spearman};
    return some_rows(timed([&] { return correlate(context, x, options); }), x.rows());
  }
  if (work == "gtom") {
    const Network network = correlation_network(context, x).edges;
    return some_rows(timed([&] { return gtom(context, network, {static_cast<int>(setting)}); }), x.rows());
  }
  if (work == "ward") {
    const SymmetricMatrix<double> distances = distances_between(input);
    const auto copy = [&] {
      SymmetricMatrix<double> given(distances.size());
      std::copy_n(distances.data(), triangle_size(distances.size()), given.data());
      return given;
    };
    const Tree tree = timed(copy, [&](auto given) { return ward(context, std::move(given)); });
    return tabulate(1, x.rows() - 1, [&](Index /*i*/, Index k) { return tree.merges[k].height; });
  }
  if (work == "recode") return timed([&] { return recode(context, {x, Scale::counts}); }).values;
  if (work == "modules")
    return as_row(timed([&] { return find_modules(context, {x, Scale::log2}, {.cutoff = setting}); }).cluster);
  if (work == "svm") return fit_svms(context, input);
  if (work == "max-t") return max_t(context, input, static_cast<Index>(setting));
  if (work == "egonet") return search_egos(context, input, static_cast<Index>(setting));
  if (work == "lmqcm") return find_quasi_cliques(context, input);
  if (work == "fusion") return fuse_views(context, input);
  refuse("there is no work called {}", work);
}

}  // namespace
}  // namespace coexkit

int main(int argc, char** argv) try {
  using namespace coexkit;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() != 5) refuse("usage: coexkit_timer cpu|cuda WORK SETTING INPUT OUTPUT");
  Context context({.device = arguments[0] == "cuda" ? Device::cuda : Device::cpu});
  save(arguments[4], run(context, arguments[1], std::stod(arguments[2]), load(arguments[3])));
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
