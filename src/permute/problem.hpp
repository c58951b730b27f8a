#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/backend.hpp"
#include "runtime/runtime.hpp"

namespace coexkit {

struct Evaluated {
  Buffer<double> statistics;           ///< A row per relabelling, and a column per test.
  std::vector<std::int32_t> capped{};  ///< Per relabelling, if there were SVM fits.
};

/// A statistic whose data is on a backend.
using Evaluator = std::function<Evaluated(Relabellings batch)>;

/// A statistic and a design, as the engine takes them.
struct Problem {
  RelabelPlan plan;
  /// With the multiply-adds of one relabelling.
  Workload workload;
  std::string statistic;           ///< Its name and settings.
  std::string data;                ///< A digest of what else it depends on.
  bool ignores_mirroring = false;  ///< Swapping A and B leaves it as it is.
  std::function<Evaluator(const Workers& workers, Backend& backend)> bind;
  Index rows_at_once = 1;  ///< A thread takes as long for fewer relabellings.

  [[nodiscard]] Index tests() const { return workload.permuting.tests; }
};

}  // namespace coexkit
