#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "report/draw/colours.hpp"
#include "report/draw/geometry.hpp"
#include "report/markup.hpp"

namespace coexkit::report {

enum class Dash : std::uint8_t { solid, dashed, dotted };
enum class Shape : std::uint8_t { circle, triangle, square, diamond, tick };
enum class Anchor : std::uint8_t { start, middle, end };

struct Stroke {
  Colour colour = kInk;
  double width = 1;
  Dash dash = Dash::solid;
};

struct Marker {
  Colour colour = kInk;
  Shape shape = Shape::circle;
  double radius = 4;
  bool hollow = false;
  bool ringed = false;
};

/// The look of the label with this number from 1. Where colours repeat, shapes and dashes tell labels apart.
Marker marker_of(Index label, Palette palette = Palette::found);
Stroke stroke_of(Index label, Palette palette = Palette::found);

struct TextStyle {
  Anchor anchor = Anchor::start;
  double size = 12;
  Colour colour = kInk;
  bool bold = false;
  bool upwards = false;  ///< Turned, so as to read from the bottom.
  bool halo = false;     ///< Outlined in white, so as to read over marks.
};

/// What text covers, from the usual widths of letters. `at` is at the height of its middle.
Box box_of(Spot at, std::string_view text, const TextStyle& style);

/// A drawing that grows in every direction to hold what is put on it, so that nothing needs margins.
class Canvas {
 public:
  void line(Spot from, Spot to, const Stroke& stroke = {});
  void polyline(std::span<const Spot> spots, const Stroke& stroke);
  /// A line from each even spot to the next.
  void segments(std::span<const Spot> ends, const Stroke& stroke);
  void rectangle(const Box& box, Colour fill);
  void frame(const Box& box);
  /// @param tooltip  Shown under the pointer.
  void marker(Spot at, const Marker& marker, std::string_view tooltip = {});
  /// Many small circles, without those that another would hide.
  void cloud(std::span<const Spot> spots, Colour colour, double radius);
  void text(Spot at, std::string_view text, const TextStyle& style = {});
  /// Stretched, with sharp pixels.
  void image(const Box& box, std::string_view png);

  /// Of all that has been drawn.
  [[nodiscard]] Box bounds() const { return {across_.low, down_.low, across_.high, down_.high}; }

  /// An `svg` element, which is also a whole SVG file.
  [[nodiscard]] Markup svg(std::string_view description) const;

 private:
  void cover(const Box& box);
  void path(std::span<const Spot> spots, std::size_t spots_per_line, const Stroke& stroke);

  Markup body_;
  Extent across_;
  Extent down_;
};

}  // namespace coexkit::report
