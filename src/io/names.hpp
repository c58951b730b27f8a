#pragma once

#include <array>
#include <span>
#include <string_view>
#include <utility>

#include <coexkit/differential.hpp>
#include <coexkit/egonet.hpp>
#include <coexkit/io/read.hpp>
#include <coexkit/modules.hpp>
#include <coexkit/stratify.hpp>
#include <coexkit/unit.hpp>

// What each enumerator is called in files and on the command line, in the order of its declaration.
namespace coexkit::io {

template <class Enum>
inline constexpr std::array<std::string_view, 0> kNames{};

// clang-format off
template <> inline constexpr auto kNames<Scale> = std::to_array<std::string_view>({"counts", "linear", "log2"});
template <> inline constexpr auto kNames<Correlation> = std::to_array<std::string_view>({"pearson", "spearman"});
template <> inline constexpr auto kNames<Denoise> = std::to_array<std::string_view>({"none", "recode"});
template <> inline constexpr auto kNames<WardOn> = std::to_array<std::string_view>({"rows", "dissimilarity"});
template <> inline constexpr auto kNames<Isolated> = std::to_array<std::string_view>({"apart", "cluster"});
template <> inline constexpr auto kNames<Unit> = std::to_array<std::string_view>({"module", "cluster"});
template <> inline constexpr auto kNames<DecimalMark> = std::to_array<std::string_view>({"point", "comma"});
template <> inline constexpr auto kNames<Repeats> = std::to_array<std::string_view>({"highest", "sum", "mean", "refuse"});
template <> inline constexpr auto kNames<NameMatch> = std::to_array<std::string_view>({"exact", "loose"});
template <> inline constexpr auto kNames<NetworkFormat> = std::to_array<std::string_view>({"edges", "sif", "adjacency"});
template <> inline constexpr auto kNames<FileKind> =
    std::to_array<std::string_view>({"matrix", "table", "network", "sets", "list"});
template <> inline constexpr auto kNames<Normalisation> =
    std::to_array<std::string_view>({"none", "ratio", "total", "q3"});
template <> inline constexpr auto kNames<DropReason> =
    std::to_array<std::string_view>({"missing", "constant", "rarely_expressed", "not_listed", "not_in_top",
                                     "incomplete", "no_single_gene", "weaker_probe", "low_mean", "low_variance"});
template <> inline constexpr auto kNames<Significance> =
    std::to_array<std::string_view>({"silent", "non_significant", "significant"});
template <> inline constexpr auto kNames<Side> = std::to_array<std::string_view>({"both", "greater", "less"});
template <> inline constexpr auto kNames<SvmMeasure> = std::to_array<std::string_view>({"loss", "auc"});
template <> inline constexpr auto kNames<Correction> = std::to_array<std::string_view>({"step-down", "max-t", "bh"});
template <> inline constexpr auto kNames<Importance> = std::to_array<std::string_view>({"propagation", "degree"});
template <> inline constexpr auto kNames<EgoTest> = std::to_array<std::string_view>({"search", "fixed"});
template <> inline constexpr auto kNames<EgoPreset> = std::to_array<std::string_view>({"prednisolone", "osteosarcoma"});
template <> inline constexpr auto kNames<MeanTest> = std::to_array<std::string_view>({"welch", "student"});
template <> inline constexpr auto kNames<Call> = std::to_array<std::string_view>({"none", "up", "down"});
template <> inline constexpr auto kNames<Features> = std::to_array<std::string_view>({"combined", "eigengenes", "rows"});
template <> inline constexpr auto kNames<Kernel> = std::to_array<std::string_view>({"exponential", "density"});
template <> inline constexpr auto kNames<Joining> = std::to_array<std::string_view>({"fusion", "geometric-mean"});
template <> inline constexpr auto kNames<Consensus> = std::to_array<std::string_view>({"spectral", "mrcps"});
template <> inline constexpr auto kNames<Estimate> = std::to_array<std::string_view>({"finite", "unbounded", "collinear"});
template <> inline constexpr auto kNames<CutRule> =
    std::to_array<std::string_view>({"given", "silhouette", "best_r2", "one_split", "all_small", "nmi", "no_structure"});
// clang-format on

template <class Enum>
concept Named = !kNames<Enum>.empty();

template <Named Enum>
constexpr std::string_view name_of(Enum value) {
  return kNames<Enum>.at(std::to_underlying(value));
}

}  // namespace coexkit::io
