#include <algorithm>
#include <numeric>

#include <coexkit/stratify.hpp>

#include "core/lists.hpp"
#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "formulas/random.hpp"
#include "prepare/sample_table.hpp"
#include "stats/agreement.hpp"
#include "stats/differential.hpp"
#include "stratify/blocks.hpp"
#include "stratify/checks.hpp"
#include "stratify/findings.hpp"
#include "stratify/fuse.hpp"
#include "stratify/mrcps.hpp"
#include "stratify/stability.hpp"

namespace coexkit {
namespace {

constexpr std::size_t kMostLevels = 20;

Partition numbered(std::string name, const std::vector<Index>& labels) {
  Partition partition{std::move(name), {}, labels};
  for (Index group = 1; group <= std::ranges::max(labels); ++group)
    partition.levels.push_back(std::to_string(group));
  return partition;
}

void add_partitions(const Clinical& clinical, const Roster& roster, StratifyResult& result) {
  for (const std::string& column : clinical.partitions) {
    if (!clinical.table) refuse("--partition names a column, so it needs --clinical");
    if (std::ranges::count(clinical.partitions, column) > 1) refuse("--partition has '{}' twice", column);
    Partition partition = partition_of(column, SampleTable(*clinical.table, roster.patients).column(column));
    if (partition.levels.size() > kMostLevels) {
      refuse("--partition {} has {} levels ({}), and at most {} are allowed; if it is a number, bin it first",
             column, partition.levels.size(), some_of(partition.levels), kMostLevels);
    }
    warn_of(result.warnings, lone_levels(partition),
            fmt::format("levels of {} with one patient, which may be misspelt", column));
    if (partition.levels.size() < 2) {
      result.warnings.push_back(fmt::format("--partition {} is skipped, since it has under two levels", column));
    } else {
      result.partitions.push_back(std::move(partition));
    }
  }
}

void fall_back_on_partitions(Index patients, StratifyResult& result) {
  std::vector<Index> labels(patients, 1);
  if (!result.partitions.empty()) labels = crossed(result.partitions).labels;
  // Those that lack a label are a group of their own.
  for (Index& label : labels) ++label;
  Cut cut = cut_of(labels, std::ranges::max(labels));
  cut.groups = std::ranges::max(cut.labels);
  result.cuts = {{std::move(cut)}, 0, CutRule::no_structure};
  result.warnings.push_back(fmt::format(
      "no molecular structure: no view is more correlated than noise, so {}",
      result.partitions.empty() ? "all patients are one group" : "the groups are only the clinical labels"));
}

// MRCPS starts from the groups of the default similarity, whichever one it then fits.
Cuts start_of_mrcps(Context& context, std::span<const Matrix<double>> features, const StratifyOptions& options,
                    Cuts molecular) {
  SimilarityOptions usual = options.fuse.similarity;
  if (usual.kernel == Kernel::exponential && usual.joining == Joining::fusion) return molecular;
  usual.kernel = Kernel::exponential;
  usual.joining = Joining::fusion;
  return cut_patients(context, molecular_block(context.runtime(), joined_similarity(context, features, usual)),
                      options.groups);
}

void find_consensus(Context& context, std::span<const Matrix<double>> features, const StratifyOptions& options,
                    StratifyResult& result) {
  Runtime& runtime = context.runtime();
  const SymmetricMatrix<double>& similarity = result.fused.similarity =
      joined_similarity(context, features, options.fuse.similarity);
  const Stage stage(runtime, "consensus");
  const Reservation memory(runtime, bytes_of<double>(triangle_size(similarity.size())), "holding the similarity");
  const Blocks molecular = molecular_block(runtime, similarity);
  result.cuts = cut_patients(context, molecular, options.groups);
  result.molecular = numbered("molecular", result.cuts.labels());
  if (result.partitions.empty()) return;

  if (options.consensus == Consensus::mrcps) {
    result.cuts = mrcps(runtime, similarity, result.partitions,
                        start_of_mrcps(context, features, options, std::move(result.cuts)).tried);
  } else if (options.clinical_weight > 0) {
    for (std::size_t k = 0; k < result.partitions.size(); ++k)
      result.imputed[k] = impute_levels(result.partitions[k], similarity);
    result.cuts = cut_patients(
        context,
        with_clinical_block(runtime, molecular, result.partitions, result.imputed, options.clinical_weight),
        options.groups);
  }
}

// All that decides the groups. It never sees an outcome.
StratifyResult group_patients(Context& context, std::span<const View> views, const Roster& roster,
                              const Clinical& clinical, const StratifyOptions& options) {
  StratifyResult result;
  add_partitions(clinical, roster, result);
  if (options.consensus == Consensus::mrcps && result.partitions.empty())
    refuse("--consensus mrcps fits clinical labels, so it needs a --partition with at least two levels");
  result.imputed.assign(result.partitions.size(), std::vector<Index>(roster.size()));
  context.runtime().check({Task::spectrum, roster.size()});

  Described described = describe_views(context, views, roster, options.fuse, StructureCheck::on);
  result.fused = std::move(described.account);
  result.warnings.append_range(result.fused.warnings);
  if (described.features.empty()) {
    fall_back_on_partitions(roster.size(), result);
  } else {
    find_consensus(context, described.features, options, result);
  }
  result.groups = numbered("consensus", result.cuts.labels());
  return result;
}

void add_warnings(const Roster& roster, StratifyResult& result) {
  for (std::size_t k = 0; k < result.partitions.size(); ++k) {
    std::vector<std::string> patients;
    for (Index i = 0; i < roster.size(); ++i) {
      if (result.imputed[k][i] > 0) patients.push_back(roster.patients[i]);
    }
    warn_of(result.warnings, patients,
            fmt::format("patients with no {}, who are grouped as if they had their neighbours'",
                        result.partitions[k].name));
  }
  if (result.cuts.rule == CutRule::best_r2)
    result.warnings.emplace_back("no number of groups explains half of each block, so the nearest was taken");
  if (result.cuts.rule == CutRule::all_small)
    result.warnings.emplace_back("every number of groups gives one of under 5 patients, so two were taken");
  if (result.stability.empty()) return;
  if (const double mean = result.mean_stability(); mean < kLeastTrustedStability) {
    result.warnings.push_back(fmt::format(
        "these groups are not to be trusted: reruns on 80% of the patients agree with them at only {:.2f}", mean));
  }
}

double agreement_of_rerun(Context& context, std::span<const View> views, const Roster& roster,
                          const Clinical& clinical, const StratifyOptions& options, Index run,
                          std::span<const Index> groups) {
  std::vector<Index> drawn = all_indices(roster.size());
  formulas::Random(options.seed, formulas::Stream::stability, run).shuffle(drawn.data(), roster.size());
  drawn.resize(patients_per_rerun(roster.size()));
  std::ranges::sort(drawn);
  try {
    return adjusted_rand_index(picked(groups, drawn),
                               group_patients(context, views, roster.only(drawn), clinical, options).groups.labels);
  } catch (const InvalidArgument&) {
    return 0;  // Groups that cannot be found again do not hold.
  }
}

std::vector<Outcome> outcomes_of(const Clinical& clinical, const Roster& roster) {
  if (clinical.outcomes.empty()) return {};
  if (!clinical.table || clinical.outcomes.size() != clinical.table->rows.size())
    refuse("there must be an outcome for each row of the clinical table");
  std::vector<Outcome> outcomes = SampleTable(*clinical.table, roster.patients).outcomes(clinical.outcomes);
  if (std::ranges::none_of(outcomes, &Outcome::is_known))
    refuse("none of the {} patients has both a time and an event status", roster.size());
  return outcomes;
}

}  // namespace

double StratifyResult::mean_stability() const {
  return std::accumulate(stability.begin(), stability.end(), 0.0) / static_cast<double>(stability.size());
}

StratifyResult stratify(Context& context, std::span<const View> views, const Clinical& clinical,
                        std::span<const GeneSet> sets, const StratifyOptions& options) {
  const Roster roster = join_patients(views, clinical);
  check(options, roster.size());
  check(options.differential);
  const std::vector<Outcome> outcomes = outcomes_of(clinical, roster);

  StratifyResult result = group_patients(context, views, roster, clinical, options);
  const Reservation similarity(context.runtime(), bytes_of<double>(triangle_size(result.fused.similarity.size())),
                               "holding the similarity");
  for (Index run = 0; run < options.stability_runs && result.molecular; ++run) {
    const Stage stage(context.runtime(), "stability");
    result.stability.push_back(
        agreement_of_rerun(context, views, roster, clinical, options, run, result.groups.labels));
  }
  add_warnings(roster, result);
  find_genes(context, views, roster, sets, options, result);
  if (!outcomes.empty()) compare_survival(outcomes, result);
  return result;
}

}  // namespace coexkit
