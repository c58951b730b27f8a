#include "report/page.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <memory>
#include <ranges>

#include "core/wording.hpp"
#include "report/page_assets.hpp"
#include "runtime/runtime.hpp"

namespace coexkit::report {
namespace {

// Lower-case letters and digits between hyphens, which every file system and link takes.
std::string slug_of(std::string_view name) {
  constexpr std::size_t kLongest = 80;
  std::string slug;
  for (const char letter : lower_case(name.substr(0, kLongest))) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      slug += letter;
    } else if (!slug.empty() && !slug.ends_with('-')) {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

std::filesystem::path without_last_slash(const std::filesystem::path& path) {
  return path.has_filename() ? path : path.parent_path();
}

// A report is made to be passed on. Files beside an input, or inside it, are named from the same folder.
void remove_folders(std::string& text, const std::filesystem::path& input) {
  const std::filesystem::path folder = without_last_slash(input).parent_path();
  if (!folder.has_relative_path()) return;
  text = boost::replace_all_copy(" " + text, " " + folder.string() + "/", " ").substr(1);
}

}  // namespace

Page::Page(Context& context, std::string title, const io::ReportOptions& options,
           std::span<const std::string> warnings)
    : workers_(context.runtime().workers()),
      stage_(std::make_shared<Stage>(context.runtime(), "report")),
      title_(std::move(title)),
      options_(options),
      warnings_(options.warnings) {
  for (const std::string& warning : warnings) {
    if (!std::ranges::contains(warnings_, warning)) warnings_.push_back(warning);
  }
  for (const io::Source& input : options.inputs) {
    for (std::string& warning : warnings_) remove_folders(warning, input.path);
  }
}

std::string_view Page::cite(const Work& work) {
  references_.insert(work.reference);
  return work.citation;
}

void Page::section(std::string_view heading) {
  blocks_.push_back(markup("</section>\n<section id=\"{}\"><h2>{}</h2>\n", slug_of(heading), heading));
  sections_.emplace_back(heading);
}

void Page::begin_fold(const Markup& summary, Fold state) {
  blocks_.push_back(
      markup("<details{}><summary>{}</summary><div class=folded>\n", state == Fold::open ? " open" : "", summary));
}

void Page::end_fold() { blocks_.push_back(markup("</div></details>\n")); }

void Page::table(std::string_view title, const Markup& note, const Table& table) {
  if (!table.empty()) blocks_.push_back(table.html(title, note));
}

std::string Page::new_stem(std::string_view folder, std::string_view name) {
  const std::string first = fmt::format("{}/{}", folder, slug_of(name));
  std::string stem = first;
  for (int copy = 2; !stems_.insert(stem).second; ++copy) stem = fmt::format("{}-{}", first, copy);
  return stem;
}

std::string& Page::new_file(std::string name) { return files_.emplace_back(std::move(name)).bytes; }

void Page::add_figure(Caption caption, std::move_only_function<Figure()> make) {
  const std::string stem = new_stem("figures", caption.name);
  tasks_.emplace_back([stem, number = ++figures_, caption = std::move(caption), make = std::move(make),
                       &block = blocks_.emplace_back(), &picture = new_file(stem + ".svg"),
                       &numbers = new_file(stem + ".tsv")]() mutable {
    Figure figure = make();
    const Box drawn = figure.canvas.bounds();
    figure.canvas.text({drawn.left, drawn.top - 18}, shortened(caption.title, 80), {.size = 13, .bold = true});
    Markup svg = figure.canvas.svg(caption.title);
    block.add(R"(<figure>{0}<figcaption><b>Figure {1}.</b> {2} <span><a href="{3}.svg">SVG</a> · )"
              R"(<a href="{3}.tsv">numbers</a></span></figcaption></figure>{4})",
              svg, number, caption.text, stem, '\n');
    picture = std::move(svg).text() + '\n';
    numbers = std::move(figure.numbers.text());
  });
}

Markup Page::network(std::string_view name, Graph graph) {
  const std::string stem = new_stem("networks", name);
  const auto shared = std::make_shared<const Graph>(std::move(graph));
  tasks_.emplace_back([shared, &file = new_file(stem + ".graphml")] { file = graphml(*shared); });
  tasks_.emplace_back([shared, &nodes = new_file(stem + "-nodes.tsv"), &edges = new_file(stem + "-edges.tsv")] {
    nodes = std::move(node_table(*shared).text());
    edges = std::move(edge_table(*shared).text());
  });
  return markup(R"(<span><a href="{0}.graphml">GraphML</a> · <a href="{0}-nodes.tsv">nodes</a> · )"
                R"(<a href="{0}-edges.tsv">edges</a></span>)",
                stem);
}

void Page::add_account() {
  section("Methods");
  paragraph("{}All analyses were run with coexkit {}.", methods_, version());
  Markup references;
  for (const std::string_view reference : references_) references.add("<li>{}", reference);
  blocks_.push_back(markup("<h3>References</h3><ul class=references>{}</ul>\n", references));

  if (options_.inputs.empty() && options_.settings.empty()) return;
  section("Settings");
  Table inputs({"File", {"Bytes", "After unpacking"}, {"Checksum", "XXH3-128 of those bytes"}});
  for (const io::Source& input : options_.inputs)
    inputs.finish(without_last_slash(input.path).filename().string(), input.bytes, input.checksum);
  table("Inputs", {}, inputs);
  Table settings({"Option", "Value", "Meaning"});
  for (const auto& [name, value, meaning] : options_.settings) settings.finish(name, value, meaning);
  table("Options", markup("As used, defaults included."), settings);
}

Markup Page::html() const {
  // The policy forbids every request, whatever may get into the page.
  Markup page = markup(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>{}</title><style>
)",
                       title_);
  page.add_verbatim(kPageStyle);
  page.add(R"(</style></head><body><header><h1>{}</h1><p>A report by coexkit {}</p></header>)"
           R"(<nav><a href="#findings">Findings</a>)",
           title_, version());
  for (const std::string& heading : sections_) page.add(R"(<a href="#{}">{}</a>)", slug_of(heading), heading);
  page.add("</nav>\n<main><section id=findings><h2>Findings</h2><ul class=findings>{}</ul>\n", findings_);
  if (!warnings_.empty()) {
    page.add("<h3>Warnings</h3><ul class=warnings>");
    for (const std::string& warning : warnings_) page.add("<li>{}", warning);
    page.add("</ul>\n");
  }
  for (const Markup& block : blocks_) page += block;
  page.add("</section></main>\n<script>\n").add_verbatim(kPageScript).add("</script></body></html>\n");
  return page;
}

io::Report Page::finish() && {
  workers().for_chunks(std::ssize(tasks_), 1,
                       [&](Index task, Index /*end*/) { std::exchange(tasks_[task], {})(); });
  add_account();
  files_.emplace_front("report.html", html().text());
  return {files_ | std::views::as_rvalue | std::ranges::to<std::vector>()};
}

}  // namespace coexkit::report
