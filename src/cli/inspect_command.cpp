#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <utility>

#include <coexkit/survey.hpp>

#include "cli/file_input.hpp"
#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "core/wording.hpp"

namespace coexkit::cli {
namespace {

using io::Json;
using Names = std::vector<std::string>;

// What was understood, as lines for people and as fields for programs.
class Findings {
 public:
  template <class... Args>
  void say(std::string_view label, fmt::format_string<Args...> text, Args&&... args) {
    lines_ += fmt::format("{:<10}{}\n", label, fmt::format(text, std::forward<Args>(args)...));
  }

  void record(const Json& fields) { fields_.update(fields); }

  [[nodiscard]] std::string lines() const { return lines_; }
  [[nodiscard]] std::string json() const { return io::as_lines(fields_); }

 private:
  std::string lines_;
  Json fields_ = Json::object();
};

void describe_outliers(Findings& findings, std::span<const OutlyingSample> outliers, const Names& samples) {
  constexpr std::size_t kShown = 10;
  constexpr auto kKeys = std::to_array({"correlation", "level", "missing"});
  constexpr auto kWords = std::to_array({"mean correlation with the others", "mean log2 level", "share of gaps"});
  Json all = Json::array();
  for (const auto& [sample, figure, value, usual] : outliers) {
    const auto k = std::to_underlying(figure);
    if (all.size() < kShown) {
      findings.say(all.empty() ? "Outliers" : "", "{}: its {} is {:.2f}, and the median {:.2f}", samples[sample],
                   kWords.at(k), value, usual);
    }
    all.push_back({{"sample", samples[sample]}, {"figure", kKeys.at(k)}, {"value", value}, {"median", usual}});
  }
  if (all.empty()) findings.say("Outliers", "none found");
  if (all.size() > kShown) findings.say("", "and {} more, which --json lists", all.size() - kShown);
  findings.record({{"outliers", all}});
}

void describe(Findings& findings, Context& context, const Expression& matrix) {
  const Survey found = survey(context, matrix.values.view());
  const auto percent = [&](Index count) { return 100 * fraction(count, std::ssize(matrix.values.values())); };
  findings.say("Shape", "{} x {}, genes by samples", matrix.genes.size(), matrix.samples.size());
  findings.say("Genes", "{}", some_of(matrix.genes));
  findings.say("Samples", "{}", some_of(matrix.samples));
  findings.say("Values", "{:g} to {:g}; {:.3g}% are zero", found.least, found.most, percent(found.zeros));
  findings.say("Scale", "likely --scale {}", io::name_of(found.likely_scale));
  findings.say("Missing", "{} values ({:.3g}%), in {} genes", found.missing, percent(found.missing),
               found.genes_with_gaps);
  findings.record({{"genes", matrix.genes.size()},
                   {"samples", matrix.samples.size()},
                   {"least", found.least},
                   {"most", found.most},
                   {"zeros", found.zeros},
                   {"likely_scale", io::name_of(found.likely_scale)},
                   {"missing", found.missing},
                   {"genes_with_gaps", found.genes_with_gaps}});
  describe_outliers(findings, found.outliers, matrix.samples);
  findings.record({{"sample_names", matrix.samples}});
}

void describe(Findings& findings, Context& /*context*/, const TextTable& table) {
  constexpr std::size_t kMostLevels = 6;
  findings.say("Shape", "{} x {}, rows by columns", table.rows.size(), table.columns.size());
  Json columns = Json::array();
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    std::map<std::string, Index> counts;
    for (const Names& row : table.rows) ++counts[row[c]];
    const Index missing = counts[""];
    counts.erase("");
    const bool is_few = counts.size() <= kMostLevels;
    Names values;
    for (const auto& [value, count] : counts)
      values.push_back(is_few ? fmt::format("{} ({})", value, count) : value);
    const std::string shown = is_few ? fmt::to_string(fmt::join(values, ", "))
                                     : fmt::format("{} values, {}", values.size(), some_of(values));
    findings.say(c == 0 ? "Columns" : "", "{}: {}{}{} missing",
                 table.columns[c].empty() ? "(row names)" : table.columns[c], shown, shown.empty() ? "" : "; ",
                 missing);
    columns.push_back({{"name", table.columns[c]}, {"distinct", counts.size()}, {"missing", missing}});
  }
  findings.record({{"rows", table.rows.size()}, {"columns", columns}});
}

void describe(Findings& findings, Context& /*context*/, const Interactions& network) {
  std::vector<GenePair> edges;
  for (const auto [a, b] : network.pairs) {
    if (a != b) edges.push_back({std::min(a, b), std::max(a, b)});
  }
  const std::size_t loops = network.pairs.size() - edges.size();
  sort_and_deduplicate(edges);
  findings.say("Shape", "{} links among {} genes", network.pairs.size(), network.genes.size());
  findings.say("Edges", "{}, without {} loops and {} repeats", edges.size(), loops,
               network.pairs.size() - loops - edges.size());
  findings.say("Genes", "{}", some_of(network.genes));
  findings.record({{"links", network.pairs.size()},
                   {"genes", network.genes.size()},
                   {"edges", edges.size()},
                   {"loops", loops}});
}

void describe(Findings& findings, Context& /*context*/, const std::vector<GeneSet>& sets) {
  Names names;
  Names genes;
  std::vector<std::size_t> sizes;
  for (const GeneSet& set : sets) {
    names.push_back(set.name);
    genes.append_range(set.genes);
    sizes.push_back(set.genes.size());
  }
  sort_and_deduplicate(genes);
  findings.say("Shape", "{} sets of {} to {} genes, {} in all", sets.size(), std::ranges::min(sizes),
               std::ranges::max(sizes), genes.size());
  findings.say("Sets", "{}", some_of(names));
  findings.say("Genes", "{}", some_of(genes));
  findings.record({{"sets", sets.size()}, {"genes", genes.size()}});
}

void describe(Findings& findings, Context& /*context*/, const Names& genes) {
  findings.say("Shape", "{} genes", genes.size());
  findings.say("Genes", "{}", some_of(genes));
  findings.record({{"genes", genes.size()}});
}

class InspectCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add("input", "FILE", path_, "A matrix or its folder, a table, a network, gene sets or a gene list");
    options.choice("--as", kind_, "What to read it as [what it looks like]");
    declare_reading(options, read_);
    network_.declare(options);
    options.flag("--json", as_json_, "Print JSON");
    limits_.declare(options);
  }

  void run(const Invocation& /*invocation*/) override {
    Context context(limits_.on(Device::cpu));
    const std::vector<Probe> proteins =
        network_.proteins ? io::read_probes(context, *network_.proteins).data : std::vector<Probe>();
    io::InteractionOptions network = network_.reading;
    network.proteins = proteins;
    const auto [data, source] = io::read_anything(context, path_, kind(), read_, network);

    Findings findings;
    const std::string_view kind = io::name_of(static_cast<io::FileKind>(data.index()));
    findings.say("Read as", "{}{}", kind, kind_ ? "" : " (--as chooses otherwise)");
    findings.say("Format", "{}", source.format);
    findings.record({{"kind", kind}, {"format", source.format}, {"xxh128", source.checksum}});
    std::visit([&](const auto& own) { describe(findings, context, own); }, data);
    for (const std::string& warning : source.warnings) findings.say("Warning", "{}", warning);
    findings.record({{"warnings", source.warnings}});
    fmt::print("{}", as_json_ ? findings.json() : findings.lines());
  }

 private:
  // An option that suits one kind alone shows which is meant.
  [[nodiscard]] std::optional<io::FileKind> kind() const {
    if (kind_) return kind_;
    if (read_.transpose || read_.measure || read_.gene_column) return io::FileKind::matrix;
    if (network_.proteins || network_.reading.format || network_.reading.min_score) return io::FileKind::network;
    return std::nullopt;
  }

  std::filesystem::path path_;
  std::optional<io::FileKind> kind_;
  io::ReadOptions read_;
  NetworkInput network_;
  bool as_json_ = false;
  MachineLimits limits_;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace coexkit::cli
