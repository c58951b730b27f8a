#include "stratify/quasi_cliques.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <mutex>
#include <optional>
#include <queue>

#include "formulas/ordered_sum.hpp"
#include "formulas/ties.hpp"
#include "network/correlation.hpp"

namespace coexkit {
namespace {

using formulas::beats;

// Genes as vectors whose dot products are their weights, or are once the sign is dropped.
struct Graph {
  Matrix<double> rows;
  bool absolute;
  std::vector<formulas::Strongest> partners{};
  std::vector<double> lengths{};

  [[nodiscard]] double dot(Index gene, const double* other) const {
    return formulas::ordered_dot(&rows(gene, 0), other, rows.cols());
  }
  [[nodiscard]] double strength(double dot) const { return absolute ? std::abs(dot) : dot; }
  [[nodiscard]] double weight(Index a, Index b) const { return strength(dot(a, &rows(b, 0))); }
};

// Weights that decide are summed again in our own order, since a backend's last bits are its own.
void find_partners(const Workers& workers, Backend& backend, const Buffer<double>& on_backend, Graph& graph) {
  const std::vector<formulas::Strongest> found = backend.best_partners(on_backend, graph.absolute);
  graph.partners.resize(found.size());
  graph.lengths.resize(found.size());
  workers.for_rows(graph.rows.rows(), graph.rows.cols(), [&](Index gene) {
    if (const Index partner = found[gene].item; partner >= 0)
      graph.partners[gene].consider(graph.weight(gene, partner), partner);
    graph.lengths[gene] = std::sqrt(graph.weight(gene, gene));
  });
}

// The first ends of the edges to start from, in order.
std::vector<Index> seeds_of(const Graph& graph, double gamma) {
  const auto best = [&](Index gene) { return graph.partners[gene].weight; };
  const double least = gamma * std::ranges::max(graph.partners, {}, &formulas::Strongest::weight).weight;
  std::vector<Index> seeds = all_indices(graph.rows.rows());
  std::erase_if(seeds, [&](Index gene) {
    if (best(gene) <= 0 || beats(least, best(gene))) return true;
    const Index partner = graph.partners[gene].item;
    const bool repeats_an_edge = partner < gene && graph.partners[partner].item == gene;
    return repeats_an_edge || beats(best(partner), best(gene));
  });
  std::ranges::sort(seeds, std::greater(), best);
  for (auto first = seeds.begin(); first != seeds.end();) {
    const auto last = std::find_if(first, seeds.end(), [&](Index gene) { return beats(best(*first), best(gene)); });
    std::sort(first, last);
    first = last;
  }
  return seeds;
}

// One set as it grows. A gene's summed weight to it is worked out only when two bounds fail to rule the gene out:
// no weight is over the gene's best, and by Cauchy-Schwarz x.y <= along(x) along(y) + across(x) across(y), for
// the parts of x and y along any direction and across it.
class Clique {
 public:
  /// @param along  Each gene's part along a direction that is close to the members.
  Clique(const Graph& graph, std::span<const double> along) : graph_(graph), sum_(graph.rows.cols()) {
    constexpr double kRootOfRounding = 1e-7;
    outside_.reserve(along.size());
    for (Index gene = 0; gene < std::ssize(along); ++gene) {
      const double length = graph.lengths[gene];
      const double across = std::sqrt(std::max(0.0, length * length - along[gene] * along[gene]));
      outside_.push_back({graph.strength(along[gene]), across + kRootOfRounding * length,
                          graph.partners[gene].weight * (1 + kRootOfRounding)});
    }
  }

  Group grow(Index seed, const LmqcmOptions& options) && {
    admit(seed);
    admit(graph_.partners[seed].item);
    for (double inner = graph_.partners[seed].weight;;) {
      const auto size = static_cast<double>(members_.size());
      const double density = 2 * inner / (size * (size - 1));
      const double needed = size * density * (1 - 1 / (2 * options.lambda * (size + options.t)));
      const formulas::Strongest next = strongest_outside(needed);
      if (next.item < 0 || beats(needed, next.weight)) return std::move(members_);
      admit(next.item);
      inner += next.weight;
    }
  }

 private:
  struct Outsider {
    double along;
    double across;
    double best;
    double known = 0;  // Its summed weight to the first...
    double upto = 0;   // ...so many members.
  };

  void admit(Index gene) {
    members_.push_back(gene);
    along_ += outside_[gene].along;
    across_ += outside_[gene].across;
    outside_[gene].known = -std::numeric_limits<double>::infinity();
    std::ranges::transform(sum_, graph_.rows.row(gene), sum_.begin(), std::plus());
  }

  double summed_weight(Index gene) {
    Outsider& own = outside_[gene];
    if (graph_.absolute) {
      for (auto k = static_cast<std::size_t>(own.upto); k < members_.size(); ++k)
        own.known += graph_.weight(gene, members_[k]);
    } else {
      own.known = graph_.dot(gene, sum_.data());
    }
    own.upto = static_cast<double>(members_.size());
    return own.known;
  }

  // The bounds, per member, move slowly. So most genes can be set aside for many steps at once.
  void update_shortlist(double along, double across, double needed) {
    constexpr double kRoom = 1.05;
    if (along <= most_along_ && across <= most_across_ && needed >= least_needed_) return;
    most_along_ = along * kRoom;
    most_across_ = across * kRoom;
    least_needed_ = needed / kRoom;
    shortlist_.clear();
    for (Index gene = 0; gene < std::ssize(outside_); ++gene) {
      const Outsider& own = outside_[gene];
      if (std::min(std::abs(own.along) * most_along_ + own.across * most_across_, own.best) >= least_needed_)
        shortlist_.push_back(gene);
    }
  }

  // Exact if it reaches `needed`.
  formulas::Strongest strongest_outside(double needed) {
    constexpr double kMargin = 1 - 1e-9;
    const auto size = static_cast<double>(members_.size());
    update_shortlist(std::abs(along_) / size, across_ / size, needed * kMargin / size);
    std::vector<std::pair<double, Index>> hopeful;
    for (const Index gene : shortlist_) {
      const Outsider& own = outside_[gene];
      const double bound =
          formulas::lesser(own.along * along_ + own.across * across_, own.known + (size - own.upto) * own.best);
      if (bound >= needed * kMargin) hopeful.emplace_back(bound, gene);
    }
    formulas::Strongest found;
    for (std::priority_queue queue(std::less<>{}, std::move(hopeful));
         !queue.empty() && queue.top().first >= found.weight * kMargin; queue.pop()) {
      found.consider(summed_weight(queue.top().second), queue.top().second);
    }
    return found;
  }

  const Graph& graph_;
  std::vector<Outsider> outside_;
  Group members_;
  std::vector<double> sum_;  // Of the members' vectors.
  double along_ = 0;
  double across_ = 0;
  std::vector<Index> shortlist_;  // All that can join while these three hold.
  double most_along_ = -1;
  double most_across_ = 0;
  double least_needed_ = 0;
};

// The sets so far. A seed is passed over if an earlier set has either end of its edge.
class Harvest {
 public:
  explicit Harvest(const Graph& graph) : graph_(graph), is_taken_(graph.rows.rows()) {}

  [[nodiscard]] bool touches(Index seed) const { return is_taken_[seed] || is_taken_[graph_.partners[seed].item]; }

  // Growth does not depend on other sets, so seeds grow side by side and are judged in their turn.
  void grow(const Workers& workers, std::span<const Index> seeds, const std::function<Group(Index)>& set_from) {
    std::vector<std::optional<Group>> grown(seeds.size());
    std::size_t turn = 0;
    std::mutex lock;
    workers.for_chunks(std::ssize(seeds), 1, [&](Index k, Index /*end*/) {
      std::unique_lock guard(lock);
      const bool is_hopeless = touches(seeds[k]);
      guard.unlock();
      Group set = is_hopeless ? Group() : set_from(k);
      guard.lock();
      grown[k] = std::move(set);
      for (; turn < seeds.size() && grown[turn]; ++turn) {
        if (touches(seeds[turn])) continue;
        for (const Index gene : sets_.emplace_back(std::move(*grown[turn]))) is_taken_[gene] = true;
      }
    });
  }

  [[nodiscard]] std::vector<Group> sets() && { return std::move(sets_); }

 private:
  const Graph& graph_;
  std::vector<bool> is_taken_;
  std::vector<Group> sets_;
};

// A row per seed: the unit vector midway between the two ends of its edge.
Matrix<double> directions_of(const Graph& graph, std::span<const Index> seeds) {
  Matrix<double> directions(std::ssize(seeds), graph.rows.cols());
  for (Index k = 0; k < directions.rows(); ++k) {
    const auto partner = graph.rows.row(graph.partners[seeds[k]].item);
    const double sign = std::copysign(1.0, graph.dot(seeds[k], partner.data()));
    const std::span<double> direction = directions.row(k);
    std::ranges::transform(graph.rows.row(seeds[k]), partner, direction.begin(),
                           [=](double a, double b) { return a + sign * b; });
    const double length = std::sqrt(formulas::ordered_dot(direction.data(), direction.data(), directions.cols()));
    for (double& value : direction) value /= length;
  }
  return directions;
}

// A gene's degree is the sum of its absolute weights.
void divide_by_root_degree(const Workers& workers, Backend& backend, Matrix<double>& rows) {
  const Buffer<double> all = backend.upload(Matrix(rows.view()));
  for (Index first = 0; first < rows.rows(); first += kMostVectors) {
    const MatrixView<double> some(&rows(first, 0), std::min(kMostVectors, rows.rows() - first), rows.cols());
    Matrix<double> dots = backend.download(backend.product({backend.upload(Matrix(some))}, transposed(all)));
    workers.for_rows(dots.rows(), dots.cols(), [&](Index k) {
      dots(k, first + k) = 0;
      const double degree =
          formulas::ordered_sum(dots.cols(), [&](Index other) { return std::abs(dots(k, other)); });
      for (double& value : rows.row(first + k)) value *= degree > 0 ? 1 / std::sqrt(degree) : 0;
    });
  }
}

}  // namespace

std::vector<Group> grow_quasi_cliques(Runtime& runtime, Matrix<double> values, const LmqcmOptions& options) {
  const Reservation host_copy(runtime, bytes_of<double>(values.rows() * values.cols()), "lmQCM");
  Backend& backend = runtime.backend_for({Task::partners, values.rows(), values.cols()});
  Graph graph{backend.download(upload_unit_rows(backend, std::move(values), options.correlation)),
              options.absolute || options.normalise};
  if (options.normalise) divide_by_root_degree(runtime.workers(), backend, graph.rows);
  const Buffer<double> rows = backend.upload(checked_copy(runtime.workers(), graph.rows.view()));
  find_partners(runtime.workers(), backend, rows, graph);

  Harvest harvest(graph);
  for (std::vector<Index> seeds = seeds_of(graph, options.gamma); !seeds.empty();) {
    const auto batch = std::span(seeds).first(std::min(std::ssize(seeds), kMostVectors));
    const Matrix<double> along =
        backend.download(backend.product({backend.upload(directions_of(graph, batch))}, transposed(rows)));
    harvest.grow(runtime.workers(), batch,
                 [&](Index k) { return Clique(graph, along.row(k)).grow(batch[k], options); });
    std::erase_if(seeds, [&](Index seed) { return harvest.touches(seed); });
  }
  return std::move(harvest).sets();
}

}  // namespace coexkit
