#include "permute/ledger.hpp"

#include <algorithm>

#include "core/refuse.hpp"
#include "permute/tally.hpp"

namespace coexkit {

Ledger::Ledger(Runtime& runtime, const Problem& problem, const Tally& blank, const Execution& execution)
    : runtime_(runtime),
      problem_(problem),
      execution_(execution),
      own_range_(execution.shard.value_or(Shard()).range_of(blank.planned)),
      own_counter_(std::make_unique<BackendCounter>(runtime, problem, blank, execution.batch)),
      tally_(own_counter_->blank()) {
  if (execution.resume) resume(*execution.resume);
  last_needed_ = last_needed(tally_);
  for (const IndexRange& range : own_missing_ranges()) {
    untaken_.push_back(range);
    to_do_ += range.size();
  }
}

void Ledger::resume(const Tally& saved) {
  const Index planned = tally_.planned;
  try {
    merge(tally_, saved);
    tally_.planned = planned;
    if (execution_.shard && saved.planned != planned)
      refuse("it is a part of {} relabellings, not {}; to add more, use --after", saved.planned, planned);
    for (const Stretch& stretch : saved.finished) {
      const IndexRange range = stretch.range();
      if (range.overlap(own_range_) == range) continue;
      refuse("it has relabellings {}, and this run is of {}", describe({&range, 1}), describe({&own_range_, 1}));
    }
  } catch (const InvalidArgument& reason) {
    refuse("the checkpoint cannot be resumed: {}. Restore the settings, or name another checkpoint", reason.what());
  }
}

std::vector<IndexRange> Ledger::own_missing_ranges() const {
  std::vector<IndexRange> missing;
  for (const IndexRange& range : missing_ranges(tally_)) {
    if (const IndexRange own = range.overlap(own_range_); own.size() > 0) missing.push_back(own);
  }
  return missing;
}

std::unique_ptr<RangeCounter> Ledger::counter(Context& context) {
  std::unique_lock lock(lock_);
  if (&context.runtime() == &runtime_ && own_counter_) return std::move(own_counter_);
  const Tally blank{.identity = tally_.identity, .stop_after = tally_.stop_after, .planned = tally_.planned};
  lock.unlock();
  return std::make_unique<BackendCounter>(context.runtime(), problem_, blank, execution_.batch);
}

std::optional<IndexRange> Ledger::take(Index most) {
  const std::scoped_lock lock(lock_);
  if (untaken_.empty() || untaken_.front().begin > last_needed_) return std::nullopt;
  // Ranges shrink towards the end, so that those who share the work finish together.
  if (++ranges_out_ > 1) most = std::min(most, (to_do_ - taken_) / (2 * ranges_out_));
  IndexRange& next = untaken_.front();
  const IndexRange taken{next.begin, next.begin + std::clamp<Index>(most, 1, next.size())};
  next.begin = taken.end;
  taken_ += taken.size();
  if (next.size() == 0) untaken_.pop_front();
  return taken;
}

void Ledger::add(const Tally& tally) {
  const std::scoped_lock lock(lock_);
  merge(tally_, tally);
  last_needed_ = last_needed(tally_);
  --ranges_out_;
  done_ += tally.count();
  if (Clock::now() - saved_ >= execution_.save_interval) save();
  report();
}

void Ledger::report() {
  if (std::this_thread::get_id() == owner_) runtime_.workers().report(fraction(done_, std::max<Index>(to_do_, 1)));
}

void Ledger::save() {
  if (execution_.save) execution_.save(tally_);
  saved_ = Clock::now();
}

Tally Ledger::complete(Context& context) {
  // So that a place that cannot be written is found before the work.
  save();
  try {
    execution_.runner(context, *this);
  } catch (...) {
    save();
    throw;
  }
  save();
  if (const auto missing = own_missing_ranges(); !missing.empty()) {
    throw Error(fmt::format("the runner left out relabellings {}", describe(missing)));
  }
  if (execution_.shard) throw PartDone();
  return std::move(tally_);
}

}  // namespace coexkit
