#pragma once

#include <filesystem>
#include <optional>

#include "cli/job.hpp"

namespace coexkit::cli {

void declare_decimal(Options& options, io::ReadOptions& read);

/// That, and the other options that say how to read a matrix.
void declare_reading(Options& options, io::ReadOptions& read);

/// @throws InvalidArgument if the way that a matrix was read, or its values, do not suit its scale.
void check_reading(Context& context, const io::ReadOptions& read, const ExpressionView& expression);

/// The option that says how to join samples between files.
void declare_matching(Options& options, io::ReadOptions& read);

/// The options that say how to read a network.
struct NetworkInput {
  io::InteractionOptions reading;
  std::optional<std::filesystem::path> proteins;

  void declare(Options& options);

  [[nodiscard]] Interactions read(Job& job, const std::filesystem::path& path) const;
  [[nodiscard]] io::NamedNetwork read_as_bits(Job& job, const std::filesystem::path& path) const;
};

}  // namespace coexkit::cli
