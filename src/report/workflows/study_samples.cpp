#include <algorithm>
#include <charconv>
#include <ranges>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "prepare/levels.hpp"
#include "report/draw/graph_picture.hpp"
#include "report/workflows/common.hpp"
#include "report/workflows/study.hpp"

namespace coexkit::report {
namespace {

constexpr Index kMostDrawnSamples = 300;
constexpr Index kMostDrawnEdges = 1200;
constexpr Index kUnfoldedNetworks = 2;
constexpr Marker kUnknown{kDarkGrey, Shape::circle, 3, true};

Shape shape_of(Label label) { return label == kGroupA ? Shape::circle : Shape::triangle; }

double number_in(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? number : kNan;
}

// A colour for each sample, or none if its value is unknown, and what explains them.
struct Colouring {
  std::vector<std::optional<Colour>> colours;
  Legend legend;
  std::optional<ColourScale> scale{};
};

Colouring colouring_of(const Overlay& overlay) {
  std::vector<std::string> levels = levels_in(overlay.values);
  Colouring colouring{{}, {overlay.column}};
  if (std::ssize(levels) > kPaletteSize &&
      std::ranges::all_of(levels, [](const auto& text) { return std::isfinite(number_in(text)); })) {
    const auto [low, high] = std::ranges::minmax(levels | std::views::transform(number_in));
    colouring.scale = {std::exchange(colouring.legend.title, ""), ColourScale::Ramp::sequential, low, high};
  } else {
    if (std::ssize(levels) > kPaletteSize) {
      std::ranges::stable_sort(levels, std::greater(),
                               [&](const auto& level) { return std::ranges::count(overlay.values, level); });
      levels.resize(kPaletteSize - 1);
      levels.emplace_back("any other");
    }
    for (const auto [k, level] : std::views::enumerate(levels))
      colouring.legend.keys.push_back({level, Marker{colour_of(k + 1, Palette::given), Shape::square, 5}});
  }
  for (const std::string& value : overlay.values) {
    const Index label = std::min(std::ranges::find(levels, value) - levels.begin() + 1, kPaletteSize);
    const Colour colour = colouring.scale ? (*colouring.scale)(number_in(value)) : colour_of(label, Palette::given);
    colouring.colours.push_back(value.empty() ? std::nullopt : std::optional(colour));
  }
  if (std::ranges::contains(overlay.values, "")) colouring.legend.keys.push_back({"unknown", kUnknown});
  return colouring;
}

// All that the pictures share: they differ only in their edges.
GraphPicture blank_picture(const GroupStudy& groups, std::span<const Index> shown, std::uint64_t seed) {
  GraphPicture picture{{}, 420, 340, seed};
  const Colouring colouring = groups.overlay ? colouring_of(*groups.overlay) : Colouring{};
  const auto marker_of_group = [&](Label label) {
    return Marker{groups.overlay ? kDarkGrey : colour_of(label + 1, Palette::given), shape_of(label), 4};
  };
  for (const Index sample : shown) {
    Marker& marker = picture.nodes.emplace_back(marker_of_group(groups.design.labels[sample])).marker;
    if (!groups.overlay) continue;
    marker.colour = colouring.colours[sample].value_or(kUnknown.colour);
    marker.hollow = !colouring.colours[sample];
  }
  picture.legends = {
      {groups.column,
       {{groups.levels[kGroupA], marker_of_group(kGroupA)}, {groups.levels[kGroupB], marker_of_group(kGroupB)}}},
      colouring.legend};
  picture.scale = colouring.scale;
  return picture;
}

Graph graph_of(const ShownStudy& study, const GroupStudy& groups, const Network& network,
               std::span<const Index> samples) {
  Graph graph{.names = picked(study.samples, picked(groups.samples, samples)),
              .attributes = {{"group", picked(groups.levels, picked(groups.design.labels, samples))}},
              .has_correlations = false};
  if (groups.overlay)
    graph.attributes.push_back({"clinical_" + groups.overlay->column, picked(groups.overlay->values, samples)});
  graph.link_as_in(network, samples);
  return graph;
}

}  // namespace

void add_sample_networks(Page& page, const ShownStudy& study, const GroupStudy& groups,
                         std::span<const Index> places) {
  const std::vector<Index> all = all_indices(std::ssize(groups.samples));
  const std::vector<Index> shown = thinned(all, kMostDrawnSamples);
  const GraphPicture blank = blank_picture(groups, shown, study.method.modules.seed);
  Index exportable = page.options().most_exported_edges;
  for (const auto [rank, place] : std::views::enumerate(places)) {
    if (rank == kUnfoldedNetworks) page.begin_fold(markup("The other sample networks, by falling separation"));
    const Separation& separation = groups.units[place].separation.value();
    const std::string name = study.name_at(place);
    GraphPicture picture = blank;
    picture.graph = graph_of(study, groups, separation.network, shown);
    const Index edges = separation.network.edge_count();
    Markup caption =
        markup("Samples are linked at a correlation of {:.2f}, where separation is {:.2f}. {}{}.{}",
               separation.best.cutoff, separation.best.mean,
               std::ssize(picture.graph.edges) > kMostDrawnEdges ? "A few of each sample's links are drawn, of "
                                                                 : "There are ",
               counted(edges, "link"), note_thinning(std::ssize(shown), std::ssize(all), "sample"));
    picture.graph.thin_edges(kMostDrawnEdges);
    if (edges <= exportable) {
      exportable -= edges;
      caption.add(" {} ·", page.network("samples " + name, graph_of(study, groups, separation.network, all)));
    }
    page.figure({"samples " + name, "Sample network: " + name, std::move(caption)}, std::move(picture));
  }
  if (std::ssize(places) > kUnfoldedNetworks) page.end_fold();
}

}  // namespace coexkit::report
