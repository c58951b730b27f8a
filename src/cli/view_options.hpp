#pragma once

#include <coexkit/fuse.hpp>

#include "cli/options.hpp"

// The options that say how views are described and joined.
namespace coexkit::cli {

void declare(Options& options, LmqcmOptions& lmqcm);
void declare(Options& options, FuseOptions& fuse);

}  // namespace coexkit::cli
