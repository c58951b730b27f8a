#pragma once

#include <span>
#include <string>

#include <coexkit/fuse.hpp>

#include "cli/job.hpp"

// What `stratify`, `lmqcm` and `fuse` write and say of their views.
namespace coexkit::cli {

/// Writes modules.tsv, eigengenes.tsv and dropped.tsv, and gives the account of the views for summary.json.
io::Json record(Job& job, std::span<const View> views, const FuseResult& fused);

/// A line for each view.
std::string describe_views(std::span<const View> views, const FuseResult& fused, Features features);

}  // namespace coexkit::cli
