#include "permute/counter.hpp"

#include <algorithm>
#include <chrono>

#include "formulas/exceedance.hpp"
#include "permute/tally.hpp"

namespace coexkit {
namespace {

Index batch_size_for(const Runtime& runtime, const Backend& backend, const Workload& workload) {
  const Index spare = runtime.unreserved_memory() - panel_bytes(workload.rows, workload.cols);
  const Index fitting = spare / 2 / (workload.permuting.item_bytes + relabelling_bytes(workload.cols));
  return std::clamp<Index>(fitting, 1, backend.batch_size(workload));
}

}  // namespace

BackendCounter::BackendCounter(Runtime& runtime, const Problem& problem, const Tally& blank,
                               std::optional<Index> batch)
    : workers_(runtime.workers()),
      plan_(problem.plan),
      backend_(runtime.backend_for(problem.workload)),
      batch_size_(batch_size_for(runtime, backend_, problem.workload)),
      evaluate_(problem.bind(workers_, backend_)),
      least_appetite_(problem.rows_at_once > 1 ? problem.rows_at_once * workers_.threads() : 1) {
  batch_size_ = round_up(batch_size_, least_appetite_);
  batch_size_ = std::min(batch_size_, batch.value_or(batch_size_));
  const Matrix<double> observed = backend_.download(evaluate_(backend_.relabel(plan_, {0, 1})).statistics);
  blank_ = empty_tally(blank.identity, blank.stop_after, {observed.values().begin(), observed.values().end()});
  blank_.planned = blank.planned;
  order_ = family_order(blank_.observed);
  for (const Index32 test : order_) thresholds_.push_back(formulas::threshold_of(blank_.observed[test]));
}

Tally BackendCounter::count(IndexRange range) {
  constexpr double kSecondsPerRange = 0.5;
  constexpr double kFastestGrowth = 4;
  const auto start = std::chrono::steady_clock::now();
  Tally tally = blank_;
  tally.finished.push_back({range.begin, {}});
  for (Index begin = range.begin; begin < range.end; begin += batch_size_) {
    workers_.throw_if_cancelled();
    count_batch({begin, std::min(range.end, begin + batch_size_)}, tally);
  }

  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  const double growth = std::min(kFastestGrowth, kSecondsPerRange / taken.count());
  appetite_ = static_cast<Index>(growth * static_cast<double>(range.size())) + 1;
  return tally;
}

void BackendCounter::count_batch(IndexRange range, Tally& tally) {
  const Evaluated evaluated = evaluate_(backend_.relabel(plan_, range));
  BatchTally counted =
      backend_.tally(evaluated.statistics, {order_, thresholds_, std::min(tally.stop_after, range.size())});
  for (std::size_t row = 0; row < evaluated.capped.size(); ++row) counted.draws[row].capped = evaluated.capped[row];
  tally.finished.back().draws.append_range(counted.draws);

  for (Index place = 0; place < std::ssize(order_); ++place) {
    const Index32 test = order_[place];
    const Index wanted = std::min<Index>(counted.reached[place], tally.stop_after - tally.reached[test]);
    for (Index k = 0; k < wanted; ++k)
      tally.first_reached[test].push_back(range.begin + counted.first_reached(place, k));
    tally.reached[test] += counted.reached[place];
    tally.reached_step_down[test] += counted.reached_step_down[place];
  }
}

}  // namespace coexkit
