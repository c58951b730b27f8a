#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <coexkit/expression.hpp>
#include <coexkit/lmqcm.hpp>
#include <coexkit/prepare.hpp>
#include <coexkit/similarity.hpp>
#include <coexkit/text_table.hpp>

#pragma GCC visibility push(default)
namespace coexkit {

/// One kind of measurement of the patients. It needs its gene and sample names.
struct View {
  std::string name;
  ExpressionView expression;
  std::optional<NameMatch> match{};  ///< How its samples are joined to those of the first view.
};

/// What describes a patient in one view.
enum class Features : std::uint8_t {
  combined,    ///< Ten principal components and, with equal weight, the eigengenes if there are at least 3.
  eigengenes,  ///< Those alone, as published.
  rows,        ///< The z-scores of every row, as is usual with SNFtool.
};

/// How views become one similarity of patients.
struct FuseOptions {
  Features features = Features::combined;
  PrepareOptions prepare{};
  LmqcmOptions lmqcm{};
  SimilarityOptions similarity{};
};

struct LeftOut {
  std::string patient;
  std::string reason;
};

/// What became of one view.
struct ViewAccount {
  Preparation preparation;
  /// Its largest variance in any direction, over what noise would give. NaN if it was not checked.
  double structure = std::numeric_limits<double>::quiet_NaN();
  bool used = true;
  std::vector<EigengeneModule> modules{};  ///< Their genes are rows of the input.
};

struct FuseResult {
  std::vector<std::string> patients;  ///< In name order.
  std::vector<LeftOut> left_out;
  std::vector<ViewAccount> views;
  SymmetricMatrix<double> similarity;  ///< Empty if no view is used.
  std::vector<std::string> warnings;
};

/// Joins views by patient name, prepares each on the patients that all have, and joins their similarities.
///
/// @throws InvalidArgument if two views have one name, under 15 patients are in every view, or no view has
///         features; and as prepare() does.
[[nodiscard]] FuseResult fuse(Context& context, std::span<const View> views, const FuseOptions& options = {});

}  // namespace coexkit
#pragma GCC visibility pop
