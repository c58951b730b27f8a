#include "cpu/crew.hpp"

#include <omp.h>

#include <algorithm>
#include <exception>
#include <thread>

namespace coexkit::cpu {

void Crew::run(const Workers& workers, int helpers, const std::function<void(Crew&)>& lead) {
  Crew crew;
  std::exception_ptr failure;
#pragma omp parallel num_threads(workers.threads()) if (helpers > 0)
  if (const int thread = omp_get_thread_num(); thread == 0) {
    crew.size_ = std::min(omp_get_num_threads(), helpers + 1);
    try {
      lead(crew);
    } catch (...) {
      failure = std::current_exception();
    }
    crew.is_dismissed_ = true;
  } else if (thread <= helpers) {
    for (; !crew.is_dismissed_; std::this_thread::yield()) crew.take_parts();
  }
  if (failure) std::rethrow_exception(failure);
}

void Crew::share(Index parts, const std::function<void(Index)>& part) {
  if (parts == 1) return part(0);
  part_ = &part;
  unfinished_ = parts;
  untaken_ = parts;
  take_parts();
  while (unfinished_ > 0) std::this_thread::yield();
}

void Crew::take_parts() {
  for (Index left = untaken_; left > 0; left = untaken_) {
    if (!untaken_.compare_exchange_weak(left, left - 1)) continue;
    (*part_)(left - 1);
    --unfinished_;
  }
}

}  // namespace coexkit::cpu
