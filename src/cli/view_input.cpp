#include "cli/view_input.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/file_input.hpp"
#include "core/refuse.hpp"

namespace coexkit::cli {
namespace {

namespace fs = std::filesystem;

// A shell completes a folder's name with a slash.
fs::path full_path(const fs::path& path) {
  const fs::path full = fs::absolute(path).lexically_normal();
  return full.has_filename() ? full : full.parent_path();
}

std::string stem_of(const fs::path& path) {
  if (fs::is_directory(path)) return full_path(path).filename();
  return (path.extension() == ".gz" ? path.stem() : path).stem();
}

std::string folder_of(const fs::path& path) { return full_path(path).parent_path().filename(); }

// Never the whole path, since reports show it.
std::string view_name(std::span<const fs::path> paths, std::size_t place) {
  std::string stem = stem_of(paths[place]);
  if (std::ranges::count(paths, stem, stem_of) == 1) return stem;
  const std::string folder = folder_of(paths[place]);
  const bool is_free =
      std::ranges::count(paths, folder, folder_of) == 1 && std::ranges::count(paths, folder, stem_of) != 1;
  return is_free ? folder : fmt::format("{} {}", stem, place + 1);
}

}  // namespace

void ViewInput::declare(Options& options, PrepareOptions& prepare, std::string help) {
  options.add("input", "FILE...", paths_, std::move(help));
  options.add("--scale", "SCALE,...", scales_, "counts, linear or log2: one for all the matrices, or one for each");
  declare_reading(options, read_);
  declare_matching(options, read_);
  options.choice("--normalise", prepare.normalise, "Size factors [ratio for counts, otherwise none]");
  options.add("--genes", "FILE", gene_list_, "Keep the rows that this file's first column names");
  options.add("--mean-quantile", "Q", prepare.mean_quantile, "Keep rows whose mean is above this quantile");
  options.add("--variance-quantile", "Q", prepare.variance_quantile, "Then those whose variance is");
  options.add("--top", "N", prepare.top, "Then keep each matrix's N most variable rows");
}

std::vector<Scale> ViewInput::scales() const {
  std::vector<Scale> scales;
  for (const std::string& name : scales_.items) {
    try {
      parse(name, scales.emplace_back());
    } catch (const InvalidArgument& expected) {
      refuse("--scale has '{}'; each must be {}", name, expected.what());
    }
  }
  if (scales.size() == 1) scales.resize(paths_.size(), scales.front());
  if (!scales.empty() && scales.size() != paths_.size())
    refuse("--scale has {} values for {} matrices; give one for all, or one for each", scales.size(),
           paths_.size());
  return scales;
}

std::span<const View> ViewInput::read(Job& job, PrepareOptions& prepare) {
  const std::vector<Scale> given = scales();
  for (const auto& path : paths_) {
    if (std::ranges::count(paths_, path) > 1) refuse("{} is given twice", path.string());
    matrices_.push_back(job.note(io::read_expression(job.context(), path, read_)));
  }
  if (given.empty()) {
    std::vector<std::string_view> likely;
    for (const Expression& matrix : matrices_) likely.push_back(io::name_of(likely_scale(matrix.values.view())));
    refuse("--scale is needed, as counts, linear or log2 for each matrix. The values look like --scale {}",
           fmt::join(likely, ","));
  }
  if (gene_list_) prepare.genes = job.note(io::read_gene_list(job.context(), *gene_list_));
  for (std::size_t k = 0; k < paths_.size(); ++k) {
    views_.push_back({view_name(paths_, k), matrices_[k].on(given[k]), read_.match});
    try {
      check_reading(job.context(), read_, views_.back().expression);
    } catch (const InvalidArgument& fault) {
      refuse("{}: {}", paths_[k].string(), fault.what());
    }
  }
  return views_;
}

}  // namespace coexkit::cli
