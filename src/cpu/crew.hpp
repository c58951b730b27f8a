#pragma once

#include <atomic>
#include <functional>

#include "core/workers.hpp"

namespace coexkit::cpu {

/// Threads that stand by to help a serial algorithm with loops of a few microseconds.
///
/// Workers::for_chunks() waits for every thread, so on a busy machine each of its loops can cost a time slice.
/// Here the leader waits only for parts that have been taken.
class Crew {
 public:
  /// Calls `lead(crew)` on this thread, with up to `helpers` others.
  static void run(const Workers& workers, int helpers, const std::function<void(Crew&)>& lead);

  /// Counting the leader.
  [[nodiscard]] Index size() const { return size_; }

  /// Calls `part(k)`, which must not throw, for each k below `parts`.
  void share(Index parts, const std::function<void(Index)>& part);

 private:
  void take_parts();

  Index size_ = 1;
  const std::function<void(Index)>* part_ = nullptr;
  std::atomic<Index> untaken_ = 0;
  std::atomic<Index> unfinished_ = 0;
  std::atomic<bool> is_dismissed_ = false;
};

}  // namespace coexkit::cpu
