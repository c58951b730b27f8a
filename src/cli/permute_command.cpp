#include <nlohmann/json.hpp>

#include <algorithm>

#include <coexkit/io/report.hpp>
#include <coexkit/io/write_comparison.hpp>

#include "cli/comparison_input.hpp"
#include "cli/fold_input.hpp"
#include "cli/outcome_input.hpp"
#include "cli/permutation_run.hpp"
#include "cli/set_input.hpp"
#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "core/refuse.hpp"
#include "prepare/sample_table.hpp"

namespace coexkit {
namespace {

enum class StatisticName : std::uint8_t { welch_t, svm_auc, svm_loss, module_correlation, log_rank };

}  // namespace

template <>
inline constexpr auto io::kNames<StatisticName> =
    std::to_array<std::string_view>({"welch-t", "svm-auc", "svm-loss", "module-correlation", "log-rank"});

namespace cli {
namespace {

class PermuteCommand final : public Command {
 public:
  void declare(Options& options) override {
    input_.declare(options);
    options.choice("--statistic", statistic_, "Of each gene, of each gene set, or of survival");
    outcome_input_.declare(options);
    options.choice("--side", side_, "Which t, of A minus B, is extreme");
    sets_.declare(options, set_sizes_, "Sets to test, chosen without these labels");
    options.add("--by", "COLUMN", sets_.column, "Read --gene-sets as a table of genes that this column groups");
    fold_input_.declare(options, folds_);
    options.add("--permutations", "B", method_.permutations,
                "Relabellings to draw; if there are no more, all are run");
    options.choice("--correction", method_.correction, "For the number of tests");
    options.add("--alpha", "LEVEL", method_.alpha, "Of significance");
    options.add("--stop-after", "H", method_.stop_after,
                "Stop a test once H relabellings have reached it; 20 is good");
    run_.declare(options);
    job_.declare(options, "permute");
  }

  void run(const Invocation& invocation) override {
    check_options();
    run_.check(invocation);
    Job job(invocation, job_, {"tests.tsv", "null.tsv", "samples.tsv", "dropped.tsv", "report.html"},
            Job::Devices::several);
    Comparison comparison;
    std::vector<GeneSet> sets;
    if (invocation.leads()) {
      comparison = read_comparison(job);
      fold_input_.read(job, comparison, folds_, input_.read_options());
      sets = sets_.read(job);
    }
    job.share(comparison, folds_.given, sets, outcomes_);
    const Statistic statistic = make_statistic(job, comparison, sets);
    method_.seed = job_.seed;
    PermuteResult result;
    const auto workflow = [&](const Execution& execution) {
      result = permute(job.context(), comparison.design, statistic, method_, execution);
    };
    if (!run_.carry_out(job, workflow)) return;
    job.warn(result.warnings);

    io::write_tests(job.context(), job.file("tests.tsv"), result.tests, names_);
    io::write_null(job.context(), job.file("null.tsv"), result.null);
    const Index significant = std::ranges::count_if(result.tests, &TestResult::significant);
    io::Json account = input_.record(job, comparison);
    account.update({{"tests", result.tests.size()}, {"significant", significant}});
    account.update(cli::account_of(result.null));
    job.report([&](const io::ReportOptions& options) {
      return io::permute_report(job.context(), comparison, describe_statistic(), names_, result, method_, options);
    });
    job.finish(account, fmt::format("{}, by {}\n{} of {} tests are significant at {} ({})",
                                    describe_groups(comparison.levels, comparison.design),
                                    describe_relabellings(result.null), significant, result.tests.size(),
                                    method_.alpha, io::name_of(method_.correction)));
  }

 private:
  [[nodiscard]] std::string describe_statistic() const {
    switch (statistic_) {
      case StatisticName::svm_auc: return "AUC of a cross-validated SVM";
      case StatisticName::svm_loss: return "negated loss of a cross-validated SVM";
      case StatisticName::module_correlation: return "difference in mean atanh(r)";
      case StatisticName::log_rank: return "log-rank χ²";
      default: return side_ == Side::both ? "absolute t of each gene" : "one-sided t of each gene";
    }
  }

  void check_options() const {
    const bool of_genes = statistic_ == StatisticName::welch_t;
    const bool has_folds = statistic_ == StatisticName::svm_auc || statistic_ == StatisticName::svm_loss;
    const std::string_view name = io::name_of(statistic_);
    const bool of_survival = statistic_ == StatisticName::log_rank;
    if (of_survival != outcome_input_.is_given()) refuse("--statistic log-rank goes with --time and --event");
    if (of_survival && sets_.path) refuse("--statistic log-rank tests survival, and takes no --gene-sets");
    if (!of_genes && !of_survival && !sets_.path)
      refuse("--statistic {} tests sets of genes; give them with --gene-sets", name);
    if (of_genes && sets_.path)
      refuse("--statistic {} tests single genes, and takes no --gene-sets; choose another, or use --genes", name);
    if (!of_genes && side_ != Side::both) refuse("--side is for --statistic welch-t; {} has one side only", name);
    if (!has_folds && fold_input_.is_given())
      refuse("--folds is for an SVM; --statistic {} has no use for it", name);
  }

  Comparison read_comparison(Job& job) {
    TextTable clinical = input_.read_clinical(job);
    if (!outcome_input_.is_given()) return input_.read(job, clinical, job_.seed);
    const std::vector<Outcome> all = outcome_input_.read(job, clinical, input_.read_options());
    std::vector<Index> known = all_indices(std::ssize(all));
    if (std::erase_if(known, [&](Index row) { return !all[row].is_known(); }) > 0)
      clinical.name += " with a time and an event status";
    clinical.rows = picked(clinical.rows, known);
    Comparison comparison = input_.read(job, clinical, job_.seed);
    outcomes_ = SampleTable(clinical, comparison.expression.samples).outcomes(picked(all, known));
    return comparison;
  }

  Statistic make_statistic(Job& job, const Comparison& comparison, std::span<const GeneSet> given) {
    const Expression& expression = comparison.expression;
    const MatrixView<double> values = expression.values.view();
    if (statistic_ == StatisticName::log_rank) {
      names_ = {"log-rank"};
      return log_rank_statistic(outcomes_, comparison.design);
    }
    if (statistic_ == StatisticName::welch_t) {
      names_ = expression.genes;
      return WelchT{values, side_};
    }
    const bool needs_pairs = statistic_ == StatisticName::module_correlation;
    set_sizes_.least = std::max<Index>(set_sizes_.least, needs_pairs ? 2 : 1);

    std::vector<std::vector<Index>> sets;
    for (UsedSet& set : usable_sets(given, expression.genes, set_sizes_)) {
      names_.push_back(std::move(set.name));
      sets.push_back(std::move(set.genes));
    }
    if (sets.size() < given.size()) {
      job.warn({fmt::format("sets left out for having under {} or over {} of the genes: {}", set_sizes_.least,
                            set_sizes_.most, given.size() - sets.size())});
    }
    if (needs_pairs) return ModuleCorrelation{values, std::move(sets)};
    return SvmScore{values, std::move(sets),
                    statistic_ == StatisticName::svm_auc ? SvmMeasure::auc : SvmMeasure::loss, folds_};
  }

  ComparisonInput input_{ComparisonInput::Use::permuting};
  StatisticName statistic_ = StatisticName::welch_t;
  Side side_ = Side::both;
  OutcomeInput outcome_input_;
  std::vector<Outcome> outcomes_;
  SetInput sets_;
  SetSizes set_sizes_{.least = 1};
  FoldInput fold_input_;
  Folds folds_;
  PermuteOptions method_;
  PermutationRun run_;
  JobOptions job_;
  std::vector<std::string> names_;
};

}  // namespace

std::unique_ptr<Command> permute_command() { return std::make_unique<PermuteCommand>(); }

}  // namespace cli
}  // namespace coexkit
