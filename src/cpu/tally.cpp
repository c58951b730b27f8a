#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <mutex>

#include "core/arithmetic.hpp"
#include "cpu/cpu_backend.hpp"
#include "formulas/exceedance.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/tally.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once per instruction set.
#include <hwy/highway.h>

#include "cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace coexkit::cpu::HWY_NAMESPACE {
namespace {

// Counts rows against the family, reading each in storage order.
//
// Step-down needs the running maximum from the last place up, which would take a gather. But it soon rises above
// nearly every value, so after the last few places only the rare values above it need putting in order.
class RowCounter {
 public:
  RowCounter(const TallyRequest& request, Index columns)
      : request_(request),
        places_(columns),
        thresholds_(1, round_up(columns, kLanes<double>), kNan),
        reached_(1, thresholds_.cols(), 0.0),
        step_down_changes_(request.order.size() + 1) {
    for (Index32 place = 0; place < std::ssize(request.order); ++place) {
      places_[request.order[place]] = place;
      thresholds_(0, request.order[place]) = request.thresholds[place];
    }
  }

  Draw count(const double* row) {
    constexpr Index kLastFew = 128;
    const Index tests = std::ssize(request_.order);
    const Index first_of_last = std::max<Index>(0, tests - kLastFew);
    Draw draw{.maximum = -formulas::kInfinity};
    Index since = tests - 1;
    const auto visit = [&](Index place) {
      const double value = formulas::as_counted(row[request_.order[place]]);
      if (value <= draw.maximum) return;
      credit(draw.maximum, {place + 1, since + 1});
      draw.maximum = value;
      since = place;
    };
    for (Index place = tests - 1; place >= first_of_last; --place) visit(place);
    count_and_find_above(row, draw.maximum);
    std::ranges::sort(above_, std::greater());
    for (const Index32 place : above_) {
      draw.undefined += std::isnan(row[request_.order[place]]) ? 1 : 0;
      visit(place);
    }
    credit(draw.maximum, {0, since + 1});
    draw.maximum += 0.0;
    return draw;
  }

  void add_to(BatchTally& tally) const {
    Index32 step_down = 0;
    for (std::size_t place = 0; place < request_.order.size(); ++place) {
      tally.reached[place] += static_cast<Index32>(reached_(0, request_.order[place]));
      tally.reached_step_down[place] += step_down += step_down_changes_[place];
    }
  }

 private:
  // For places whose running maximum is this. Thresholds fall, so it reaches the later ones.
  void credit(double maximum, IndexRange places) {
    const auto thresholds = request_.thresholds.subspan(places.begin, places.size());
    ++step_down_changes_[places.begin +
                         (std::ranges::lower_bound(thresholds, maximum, std::greater()) - thresholds.begin())];
    --step_down_changes_[places.end];
  }

  // A NaN is above everything. A column outside the family has a NaN for a threshold.
  void count_and_find_above(const double* row, double floor) {
    const hn::ScalableTag<double> d;
    const Index columns = std::ssize(places_);
    double* reached = reached_.data();
    const double* thresholds = thresholds_.data();
    const auto count_lanes = [&](Index first, Vector<double> values) HWY_ATTR {
      const auto threshold = hn::Load(d, thresholds + first);
      const auto reaches = hn::IfThenZeroElse(hn::Lt(values, threshold), hn::Set(d, 1));
      hn::Store(hn::Add(hn::Load(d, reached + first), reaches), d, reached + first);
      if (hn::AllTrue(d, hn::Le(values, hn::Set(d, floor)))) return;
      for (Index k = first; k < std::min(columns, first + kLanes<double>); ++k) {
        if (!std::isnan(thresholds[k]) && !std::islessequal(row[k], floor)) above_.push_back(places_[k]);
      }
    };
    above_.clear();
    const Index whole = round_down(columns, kLanes<double>);
    for (Index first = 0; first < whole; first += kLanes<double>) count_lanes(first, hn::LoadU(d, row + first));
    std::array<double, kLanes<double>> rest{};
    std::copy(row + whole, row + columns, rest.begin());
    if (whole < columns) count_lanes(whole, hn::LoadU(d, rest.data()));
  }

  const TallyRequest& request_;
  std::vector<Index32> places_;  // These three are by column.
  Matrix<double> thresholds_;
  Matrix<double> reached_;
  std::vector<Index32> step_down_changes_;  // From each place to the next.
  std::vector<Index32> above_;
};

void find_first_reached(const Buffer<double>& statistics, const TallyRequest& request, Index place,
                        std::span<Index32> rows) {
  Index found = 0;
  for (Index32 row = 0; row < statistics.rows() && found < std::ssize(rows); ++row) {
    rows[found] = row;
    found += formulas::as_counted(statistics.row(row)[request.order[place]]) >= request.thresholds[place] ? 1 : 0;
  }
}

BatchTally count_batch(const Workers& workers, const Buffer<double>& statistics, const TallyRequest& request) {
  const Index tests = std::ssize(request.order);
  BatchTally result{std::vector<Draw>(statistics.rows()), std::vector<Index32>(tests), std::vector<Index32>(tests),
                    Matrix<Index32>(tests, request.first_wanted)};
  std::mutex adding;
  workers.for_chunks(statistics.rows(), ceil_div(statistics.rows(), workers.threads()),
                     [&](Index begin, Index end) HWY_ATTR {
                       RowCounter counter(request, statistics.cols());
                       for (Index row = begin; row < end; ++row)
                         result.draws[row] = counter.count(statistics.row(row));
                       const std::scoped_lock lock(adding);
                       counter.add_to(result);
                     });
  if (request.first_wanted == 0) return result;
  workers.for_rows(tests, statistics.rows(), [&](Index place) {
    find_first_reached(statistics, request, place, result.first_reached.row(place));
  });
  return result;
}

}  // namespace
}  // namespace coexkit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coexkit::cpu {

HWY_EXPORT(count_batch);

BatchTally CpuBackend::tally(const Buffer<double>& statistics, const TallyRequest& request) {
  return HWY_DYNAMIC_DISPATCH(count_batch)(workers_, statistics, request);
}

}  // namespace coexkit::cpu
#endif
