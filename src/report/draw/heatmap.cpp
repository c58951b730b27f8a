#include "report/draw/heatmap.hpp"

#include <png.h>

#include <array>
#include <ranges>
#include <set>

#include <coexkit/errors.hpp>

#include "core/arithmetic.hpp"
#include "report/draw/legend.hpp"
#include "report/phrases.hpp"

namespace coexkit::report {
namespace {

constexpr double kBandHeight = 14;
constexpr double kNameHeight = 11;

std::string png_of(const Matrix<double>& values, const ColourScale& scale) {
  constexpr std::uint8_t kShades = 64;  // One more stands for NaN.
  std::vector<std::uint8_t> palette;
  for (int shade = 0; shade <= kShades + 1; ++shade) {
    const Colour colour = std::cmp_less_equal(shade, kShades) ? scale.at_share(fraction(shade, kShades)) : kGrey;
    palette.insert(palette.end(), {colour.channel(0), colour.channel(1), colour.channel(2)});
  }
  std::vector<std::uint8_t> pixels;
  for (const double value : values.values())
    pixels.push_back(std::isnan(value) ? kShades + 1 : std::lround(scale.share(value) * kShades));

  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(values.cols()),
                  .height = static_cast<png_uint_32>(values.rows()),
                  .format = PNG_FORMAT_RGB_COLORMAP,
                  .flags = PNG_IMAGE_FLAG_FAST,
                  .colormap_entries = kShades + 2};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string png(size, '\0');
  if (png_image_write_to_memory(&image, png.data(), &size, 0, pixels.data(), 0, palette.data()) == 0)
    throw Error(fmt::format("cannot draw a heat map: {}", image.message));
  png.resize(size);
  return png;
}

// Gives a legend, which is empty if each level had room for its name in the band itself.
Legend paint_band(Canvas& canvas, const Band& band, const Box& box) {
  const std::vector<Index>& labels = band.labels.labels;
  std::set<Index> unnamed(labels.begin(), labels.end());
  Index done = 0;
  for (const auto run : labels | std::views::chunk_by(std::equal_to())) {
    const double left = box.width() * fraction(done, std::ssize(labels));
    done += std::ssize(run);
    const Box part{left, box.top, box.width() * fraction(done, std::ssize(labels)), box.bottom};
    const Colour colour = colour_of(run.front(), band.palette);
    canvas.rectangle(part, colour);
    const TextStyle style{Anchor::middle, 10, colour.is_dark() ? kWhite : kInk};
    const std::string_view level = band.labels.level_or(run.front(), band.unlabelled);
    if (box_of({}, level, style).width() + 4 > part.width()) continue;
    canvas.text(part.centre(), level, style);
    unnamed.erase(run.front());
  }
  canvas.text({-6, box.centre().y}, shortened(band.labels.name, 24), {Anchor::end, 11});

  Legend legend{band.labels.name};
  if (unnamed.empty()) return legend;
  // Past the palette's end colours repeat, so keys would mislead.
  for (Index label = 0; label <= kPaletteSize; ++label) {
    if (std::ranges::contains(labels, label))
      legend.keys.push_back({std::string(band.labels.level_or(label, band.unlabelled)),
                             Marker{colour_of(label, band.palette), Shape::square, 5}});
  }
  if (*unnamed.rbegin() > kPaletteSize) legend.keys.push_back({"(colours repeat)"});
  return legend;
}

void paint_tree(Canvas& canvas, std::span<const Branch> tree, Index columns, const Box& box) {
  if (tree.empty() || tree.back().height <= 0) return;
  const auto spot = [&](double place, double height) {
    return Spot{box.width() * place / static_cast<double>(columns),
                box.bottom - box.height() * height / tree.back().height};
  };
  for (const auto& [height, places, below] : tree) {
    canvas.polyline(std::array{spot(places[0], below[0]), spot(places[0], height), spot(places[1], height),
                               spot(places[1], below[1])},
                    {kInk, 0.8});
  }
}

double middle_of(Index k, Index count) { return fraction(2 * k + 1, 2 * count); }

void paint_values(Canvas& canvas, const Heatmap& heatmap) {
  const Matrix<double>& values = heatmap.values;
  for (Index i = 0; i < values.rows(); ++i) {
    for (const auto [j, value] : std::views::enumerate(values.row(i))) {
      canvas.text({heatmap.width * middle_of(j, values.cols()), heatmap.height * middle_of(i, values.rows())},
                  rounded(std::round(value * 100) / 100),
                  {Anchor::middle, 11, heatmap.scale(value).is_dark() ? kWhite : kInk});
    }
  }
}

void paint_names(Canvas& canvas, const Heatmap& heatmap) {
  const auto& rows = heatmap.rows.names;
  if (heatmap.height >= kNameHeight * static_cast<double>(rows.size())) {
    for (const auto [k, name] : std::views::enumerate(rows))
      canvas.text({-6, heatmap.height * middle_of(k, std::ssize(rows))}, shortened(name, 30), {Anchor::end, 11});
  }
  const auto& columns = heatmap.columns.names;
  const double room = heatmap.width / static_cast<double>(columns.size());
  if (room >= kNameHeight) {
    const bool fit =
        std::ranges::all_of(columns, [&](const auto& name) { return box_of({}, name, {}).width() < room; });
    for (const auto [k, name] : std::views::enumerate(columns)) {
      canvas.text({heatmap.width * middle_of(k, std::ssize(columns)), heatmap.height + (fit ? 12 : 6)},
                  shortened(name, 30), {.anchor = fit ? Anchor::middle : Anchor::end, .size = 11, .upwards = !fit});
    }
  }
  const Box drawn = canvas.bounds();
  canvas.text({drawn.left - 14, heatmap.height / 2}, heatmap.rows.title,
              {.anchor = Anchor::middle, .upwards = true});
  canvas.text({heatmap.width / 2, drawn.bottom + 15}, heatmap.columns.title, {Anchor::middle});
}

io::Rows numbers_of(const Heatmap& heatmap) {
  io::Rows numbers;
  numbers.add(heatmap.scale.title);
  for (const std::string& name : heatmap.columns.names) numbers.add(name);
  numbers.finish();
  for (const Band& band : heatmap.bands) {
    numbers.add(band.labels.name);
    for (const Index label : band.labels.labels) numbers.add(band.labels.level_or(label, band.unlabelled));
    numbers.finish();
  }
  for (const auto [i, name] : std::views::enumerate(heatmap.rows.names)) {
    numbers.add(name);
    for (const double value : heatmap.values.row(i)) numbers.add(static_cast<float>(value));
    numbers.finish();
  }
  return numbers;
}

}  // namespace

std::vector<Index> thinned(std::span<const Index> items, Index most) {
  const Index count = std::min(std::ssize(items), most);
  std::vector<Index> kept;
  for (Index k = 0; k < count; ++k) kept.push_back(items[(2 * k + 1) * std::ssize(items) / (2 * count)]);
  return kept;
}

Figure draw(const Heatmap& heatmap) {
  Figure figure{{}, numbers_of(heatmap)};
  Canvas& canvas = figure.canvas;
  const Box plot{0, 0, heatmap.width, heatmap.height};
  canvas.image(plot, png_of(heatmap.values, heatmap.scale));
  canvas.frame(plot);
  paint_names(canvas, heatmap);
  if (heatmap.shows_values) paint_values(canvas, heatmap);
  double top = -3;
  std::vector<Legend> legends;
  for (const Band& band : heatmap.bands | std::views::reverse) {
    legends.push_back(paint_band(canvas, band, {0, top - kBandHeight, plot.right, top}));
    top -= kBandHeight + 2;
  }
  paint_tree(canvas, heatmap.tree, heatmap.values.cols(), {0, top - 70, plot.right, top});
  Sidebar sidebar(canvas, {plot.right + 16, top});
  sidebar.add(heatmap.scale);
  for (const Legend& legend : legends | std::views::reverse) sidebar.add(legend);
  return figure;
}

Heatmap with_values(Heatmap heatmap) {
  heatmap.width = 42 * static_cast<double>(heatmap.values.cols());
  heatmap.height = 26 * static_cast<double>(heatmap.values.rows());
  heatmap.shows_values = true;
  return heatmap;
}

}  // namespace coexkit::report
