#include "report/draw/row_chart.hpp"

#include "core/arithmetic.hpp"
#include "report/phrases.hpp"

namespace coexkit::report {
namespace {

constexpr double kRowHeight = 18;
constexpr std::size_t kLongestName = 64;

bool starts_group(std::span<const ChartRow> rows, std::size_t k) {
  return !rows[k].group.empty() && (k == 0 || rows[k].group != rows[k - 1].group);
}

Extent extent_of(const RowChart& chart) {
  Extent extent;
  if (chart.guide) extent.include(*chart.guide);
  for (const ChartRow& row : chart.rows) {
    const Extent interval = row.interval.value_or(Extent{row.value, row.value});
    for (const double value : {row.value, interval.low, interval.high}) {
      if (chart.x.can_show(value)) extent.include(value);
    }
  }
  return extent;
}

void paint(Canvas& canvas, const RowChart& chart, const ChartRow& row, const Ruler& x, double y) {
  canvas.text({-8, y}, shortened(row.name, kLongestName), {Anchor::end, 11});
  canvas.text({chart.width + 10, y}, row.note, {.size = 11});
  if (!chart.x.can_show(row.value)) return;
  if (row.interval)
    canvas.line({x(row.interval->low), y}, {x(row.interval->high), y},
                chart.interval_stroke.value_or({row.marker.colour, 1.6}));
  if (chart.style == RowChart::Style::bars) {
    canvas.rectangle({x(0), y - 6, x(row.value), y + 6}, row.marker.colour);
  } else {
    canvas.marker({x(row.value), y}, row.marker, row.name);
  }
}

io::Rows numbers_of(const RowChart& chart) {
  const bool has_intervals =
      std::ranges::any_of(chart.rows, [](const ChartRow& row) { return row.interval.has_value(); });
  io::Rows numbers;
  numbers.add("group", "name", chart.x.title);
  if (has_intervals) numbers.add("lower", "upper");
  numbers.finish(chart.note_title);
  for (const ChartRow& row : chart.rows) {
    numbers.add(row.group, row.name, row.value);
    const Extent interval = row.interval.value_or(Extent{kNan, kNan});
    if (has_intervals) numbers.add(interval.low, interval.high);
    numbers.finish(row.note);
  }
  return numbers;
}

}  // namespace

Figure draw(const RowChart& chart) {
  std::vector<double> heights;
  Box plot{0, 0, chart.width, 0};
  for (std::size_t k = 0; k < chart.rows.size(); ++k) {
    plot.bottom += starts_group(chart.rows, k) ? 2.2 * kRowHeight : kRowHeight;
    heights.push_back(plot.bottom - kRowHeight / 2);
  }
  plot.bottom += 4;

  Figure figure{{}, numbers_of(chart)};
  Canvas& canvas = figure.canvas;
  const Ruler x(chart.x, extent_of(chart), plot, Ruler::Side::bottom);
  x.draw(canvas);
  canvas.text({plot.right + 10, -8}, chart.note_title, {.size = 11, .bold = true});
  for (std::size_t k = 0; k < chart.rows.size(); ++k) {
    if (starts_group(chart.rows, k)) {
      canvas.text({-8, heights[k] - kRowHeight}, shortened(chart.rows[k].group, kLongestName),
                  {.anchor = Anchor::end, .size = 11, .bold = true});
    }
    paint(canvas, chart, chart.rows[k], x, heights[k]);
  }
  if (chart.guide) canvas.line({x(*chart.guide), 0}, {x(*chart.guide), plot.bottom}, {kDarkGrey, 1, Dash::dashed});
  Sidebar(canvas, {canvas.bounds().right + 20, 0}).add(chart.legend);
  return figure;
}

}  // namespace coexkit::report
