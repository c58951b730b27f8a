#pragma once

#include <span>
#include <vector>

#include <coexkit/stratify.hpp>

#include "report/draw/heatmap.hpp"
#include "report/page.hpp"

namespace coexkit::report {

/// Heat maps with the same patients as columns: by group, then by clinical labels, then by molecular group.
class PatientHeatmaps {
 public:
  explicit PatientHeatmaps(const StratifyResult& result);

  void add_similarity(Page& page) const;
  void add_eigengenes(Page& page, const View& view, std::span<const EigengeneModule> all) const;

 private:
  [[nodiscard]] std::vector<Band> bands() const;
  [[nodiscard]] HeatmapSide patient_side() const;

  const StratifyResult& result_;
  Index patients_;
  std::vector<Index> columns_;
};

}  // namespace coexkit::report
