#include "report/draw/canvas.hpp"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include <array>
#include <unordered_set>
#include <utility>

namespace coexkit::report {
namespace {

// A tenth of a pixel is finer than print, and keeps files small.
double px(double length) { return std::round(length * 10) / 10; }

// In ems, as in Helvetica.
double width_of(char letter) {
  if ((static_cast<unsigned char>(letter) & 0xC0U) == 0x80U) return 0.1;  // The rest of a UTF-8 character.
  if (std::string_view(" .,:;'|!/()[]-Iijlftr").contains(letter)) return 0.3;
  if (std::string_view("mwMW%@").contains(letter)) return 0.86;
  return letter >= 'A' && letter <= 'Z' ? 0.7 : 0.56;
}

Markup outline_of(Spot at, Shape shape, double radius) {
  const double r = px(radius);
  switch (shape) {
    case Shape::triangle:
      return markup(R"(path d="M{} {}l{} {}h{}z")", px(at.x), px(at.y - 1.3 * r), px(1.2 * r), px(2.1 * r),
                    -2 * px(1.2 * r));
    case Shape::square:
      return markup(R"(path d="M{0} {1}h{2}v{2}h-{2}z")", px(at.x - 0.9 * r), px(at.y - 0.9 * r), px(1.8 * r));
    case Shape::diamond:
      return markup(R"(path d="M{0} {1}l{2} {2}l-{2} {2}l-{2}-{2}z")", px(at.x), px(at.y - 1.25 * r), px(1.25 * r));
    case Shape::tick: return markup(R"(path d="M{} {}v{}")", px(at.x), px(at.y - r), 2 * r);
    default: return markup(R"(circle cx="{}" cy="{}" r="{}")", px(at.x), px(at.y), r);
  }
}

std::string base64(std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Digits = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::string digits(Digits(bytes.begin()), Digits(bytes.end()));
  return digits.append((3 - bytes.size() % 3) % 3, '=');
}

Index lap_of(Index label) { return std::max<Index>(label - 1, 0) / kPaletteSize; }

}  // namespace

Marker marker_of(Index label, Palette palette) {
  return {colour_of(label, palette), static_cast<Shape>(lap_of(label) % 4)};
}

Stroke stroke_of(Index label, Palette palette) {
  return {colour_of(label, palette), 2, static_cast<Dash>(lap_of(label) % 3)};
}

Box box_of(Spot at, std::string_view text, const TextStyle& style) {
  // A reader without Helvetica or Arial usually gets DejaVu Sans, which is wider.
  const double stretch = style.bold ? 1.3 : 1.15;
  double length = 0;
  for (const char letter : text) length += width_of(letter) * style.size * stretch;
  const double before = length * std::to_underlying(style.anchor) / 2;
  const double half = style.size / 2;
  return style.upwards ? Box{at.x - half, at.y + before - length, at.x + half, at.y + before}
                       : Box{at.x - before, at.y - half, at.x - before + length, at.y + half};
}

void Canvas::cover(const Box& box) {
  for (const double x : {box.left, box.right}) across_.include(x);
  for (const double y : {box.top, box.bottom}) down_.include(y);
}

void Canvas::path(std::span<const Spot> spots, std::size_t spots_per_line, const Stroke& stroke) {
  if (spots.empty()) return;
  body_.add(R"(<path fill="none" stroke="#{:06x}" stroke-width="{}")", stroke.colour.rgb, stroke.width);
  if (stroke.dash != Dash::solid)
    body_.add(R"( stroke-dasharray="{}")", stroke.dash == Dash::dashed ? "6 4" : "2 3");
  body_.add(R"( d=")");
  for (std::size_t k = 0; k < spots.size(); ++k) {
    body_.add("{}{} {}", k % spots_per_line == 0 ? 'M' : ' ', px(spots[k].x), px(spots[k].y));
    cover(Box::around(spots[k], 0));
  }
  body_.add(R"("/>)");
}

void Canvas::line(Spot from, Spot to, const Stroke& stroke) { polyline(std::array{from, to}, stroke); }
void Canvas::polyline(std::span<const Spot> spots, const Stroke& stroke) { path(spots, spots.size(), stroke); }
void Canvas::segments(std::span<const Spot> ends, const Stroke& stroke) { path(ends, 2, stroke); }

void Canvas::rectangle(const Box& box, Colour fill) {
  body_.add(R"(<path d="M{0} {1}H{2}V{3}H{0}z" fill="#{4:06x}" shape-rendering="crispEdges"/>)", px(box.left),
            px(box.top), px(box.right), px(box.bottom), fill.rgb);
  cover(box);
}

void Canvas::frame(const Box& box) {
  const auto [left, top, right, bottom] = box;
  polyline(std::to_array<Spot>({{left, top}, {right, top}, {right, bottom}, {left, bottom}, {left, top}}),
           {kDarkGrey, 0.7});
}

void Canvas::marker(Spot at, const Marker& marker, std::string_view tooltip) {
  body_.add("<{}", outline_of(at, marker.shape, marker.radius));
  if (marker.hollow || marker.shape == Shape::tick) {
    body_.add(R"( fill="#fff" stroke="#{:06x}" stroke-width="1.3")", marker.colour.rgb);
  } else {
    // A pale fill needs a dark edge to show on white.
    const bool is_pale = marker.colour.channel(1) > 0xD8;
    body_.add(R"( fill="#{:06x}" stroke="{}")", marker.colour.rgb, is_pale ? "#999" : "#fff");
  }
  if (tooltip.empty()) {
    body_.add("/>");
  } else {
    body_.add("><title>{}</title></{}>", tooltip, marker.shape == Shape::circle ? "circle" : "path");
  }
  if (marker.ringed) {
    body_.add(R"(<{} fill="none" stroke="#000" stroke-width="1.6"/>)",
              outline_of(at, Shape::circle, marker.radius + 3));
  }
  cover(Box::around(at, marker.radius + 4));
}

void Canvas::cloud(std::span<const Spot> spots, Colour colour, double radius) {
  std::unordered_set<std::int64_t> cells;
  body_.add(R"(<path stroke="#{:06x}" stroke-width="{}" stroke-linecap="round" d=")", colour.rgb, 2 * radius);
  for (const Spot spot : spots) {
    if (!cells.insert(std::lround(spot.x / radius) * 0x10000 + std::lround(spot.y / radius)).second) continue;
    body_.add("M{} {}h0", px(spot.x), px(spot.y));
    cover(Box::around(spot, radius));
  }
  body_.add(R"("/>)");
}

void Canvas::text(Spot at, std::string_view text, const TextStyle& style) {
  if (text.empty()) return;
  // Drawing programs ignore dominant-baseline, so the baseline is given.
  body_.add(R"(<text x="{}" y="{}" font-size="{}" fill="#{:06x}")", px(at.x), px(at.y + 0.35 * style.size),
            style.size, style.colour.rgb);
  if (style.anchor != Anchor::start)
    body_.add(R"( text-anchor="{}")", style.anchor == Anchor::middle ? "middle" : "end");
  if (style.bold) body_.add(R"( font-weight="bold")");
  if (style.upwards) body_.add(R"-( transform="rotate(-90 {} {})")-", px(at.x), px(at.y));
  if (style.halo) body_.add(R"( stroke="#fff" stroke-width="3" paint-order="stroke")");
  body_.add(">{}</text>", text);
  cover(box_of(at, text, style));
}

void Canvas::image(const Box& box, std::string_view png) {
  body_.add(R"(<image x="{}" y="{}" width="{}" height="{}" preserveAspectRatio="none" )"
            R"(image-rendering="optimizeSpeed" style="image-rendering:pixelated" )"
            R"(xlink:href="data:image/png;base64,)",
            px(box.left), px(box.top), px(box.width()), px(box.height()));
  body_.add_verbatim(base64(png)).add(R"("/>)");
  cover(box);
}

Markup Canvas::svg(std::string_view description) const {
  constexpr double kMargin = 8;
  return markup(R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" )"
                R"(aria-label="{4}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}" )"
                R"(font-family="Helvetica,Arial,sans-serif" stroke-width="0.6" stroke-linejoin="round">)"
                R"(<rect x="{0}" y="{1}" width="{2}" height="{3}" fill="#fff"/>{5}</svg>)",
                std::floor(across_.low - kMargin), std::floor(down_.low - kMargin),
                std::ceil(across_.length() + 2 * kMargin), std::ceil(down_.length() + 2 * kMargin), description,
                body_);
}

}  // namespace coexkit::report
