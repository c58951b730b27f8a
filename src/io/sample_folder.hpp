#pragma once

#include <filesystem>

#include <coexkit/io/read.hpp>

#include "io/limits.hpp"

namespace coexkit::io {

/// A column for each file of one sample in a folder or below it, in the order of their paths.
/// @throws InvalidArgument if there is none, or they differ in their genes.
Loaded<Expression> read_sample_folder(const std::filesystem::path& folder, const ReadOptions& options,
                                      const Allowance& allowance);

}  // namespace coexkit::io
