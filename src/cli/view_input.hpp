#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include <coexkit/fuse.hpp>

#include "cli/job.hpp"

namespace coexkit::cli {

/// Matrices of the same patients on the command line.
class ViewInput {
 public:
  void declare(Options& options, PrepareOptions& prepare,
               std::string help = "A matrix per view, with genes as rows and patients as columns");

  [[nodiscard]] const io::ReadOptions& read_options() const { return read_; }

  /// The views are named after their files, and last as long as this object.
  std::span<const View> read(Job& job, PrepareOptions& prepare);

 private:
  [[nodiscard]] std::vector<Scale> scales() const;

  std::vector<std::filesystem::path> paths_;
  List scales_;
  io::ReadOptions read_;
  std::optional<std::filesystem::path> gene_list_;
  std::vector<Expression> matrices_;
  std::vector<View> views_;
};

}  // namespace coexkit::cli
