#include "egonet/search.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/arithmetic.hpp"
#include "core/lists.hpp"
#include "formulas/importance.hpp"
#include "permute/gene_data.hpp"
#include "permute/svm_jobs.hpp"

namespace coexkit {
namespace {

constexpr int kPropagationRounds = 40;
constexpr double kLeastGain = 0.005;

// A step of a module costs the host about as much as going through this many values.
constexpr Index kStepCost = 512;

}  // namespace

Merit::Merit(SvmMeasure measure, std::span<const Label> labels)
    : measure_(measure),
      auc_steps_(
          static_cast<double>(2 * std::ranges::count(labels, kGroupA) * std::ranges::count(labels, kGroupB))) {}

double Merit::of(const SvmOutcome& outcome) const {
  return measure_ == SvmMeasure::loss ? -outcome.loss : outcome.auc + 1 / (3 + outcome.loss) / auc_steps_;
}

double Merit::score_of(double merit) const {
  if (std::isinf(merit)) return kNan;
  return measure_ == SvmMeasure::loss ? -merit : std::round(merit * auc_steps_) / auc_steps_;
}

struct EgoSearch::Growing {
  Index row = 0;
  GrownModule grown{};
  std::vector<RankKey> frontier{};  // Its outside neighbours, by |t|. Empty once it has stopped.
  Index first_job = 0;
};

EgoSearch::EgoSearch(const Workers& workers, Backend& backend, const GeneNetwork& network, const Design& design,
                     const SearchOptions& options)
    : workers_(workers),
      backend_(backend),
      network_(network),
      options_(options),
      merit_(options.score, design.labels),
      t_request_(t_request(design, Variance::unequal, Side::greater)),
      panels_(upload_panels(workers, backend, network.unit().view(), design)),
      graph_{upload_list(backend, network.starts()), upload_list(backend, network.neighbours())},
      z_scores_(upload_scaled(backend, network.unit(), unit_to_z(network.unit().cols()))) {
  t_request_.keep_df = true;
}

Workload EgoSearch::workload(const GeneNetwork& network, const SearchOptions& options, int folds) {
  constexpr Index kUsualCandidates = 100;
  constexpr Index kUsualSize = 6;
  const Index genes = network.size();
  const Index links = std::ssize(network.neighbours());
  const Index jobs = std::min(genes / kGenesPerEgo + 1, options.max_egos.value_or(genes)) *
                     std::min(genes, options.candidates.value_or(kUsualCandidates));
  const Index job_bytes = bytes_of<SvmJob>(1) + bytes_of<SvmOutcome>(1) + bytes_of<Index32>(4 * kUsualSize);
  // t, its degrees of freedom, evidence and importance; what propagating them takes; and the graph itself.
  const Index rank_bytes =
      bytes_of<double>(4 * genes + formulas::propagation_size(genes, links)) + bytes_of<Index32>(genes + 1 + links);
  const Index samples = network.unit().cols();
  return {Task::svm_fits,
          genes,
          samples,
          {1, rank_bytes + jobs * job_bytes,
           static_cast<double>(jobs * kUsualSize) * svm_multiply_adds(samples, folds)}};
}

Ranking EgoSearch::ranking(const Searched& searched, Index row) const {
  return {network_, searched.t.row(row), searched.ranks.evidence.row(row), searched.ranks.importance.row(row),
          least_evidence(options_)};
}

std::span<const RankKey> EgoSearch::shortlist(const Growing& module) const {
  const Index size = std::ssize(module.frontier);
  return std::span(module.frontier).first(std::min(size, options_.candidates.value_or(size)));
}

void EgoSearch::admit(Growing& module, Index32 gene, const Searched& searched) const {
  std::vector<Index32>& genes = module.grown.genes;
  std::vector<RankKey>& frontier = module.frontier;
  genes.push_back(gene);
  if (std::ssize(genes) == options_.max_size) return frontier.clear();

  const Ranking ranks = ranking(searched, module.row);
  ranks.for_each_neighbour(gene, [&](Index32 other) { frontier.emplace_back(std::abs(ranks.t[other]), other); });
  std::erase_if(frontier, [&](RankKey key) { return std::ranges::contains(genes, key.gene()); });
  sort_and_deduplicate(frontier);
  if (!options_.candidates || !options_.max_size) return;
  // A step takes one gene from the frontier, so those further down can never be shortlisted.
  const Index reachable =
      std::min(*options_.candidates, network_.size()) + std::min(*options_.max_size, network_.size());
  frontier.erase(frontier.begin() + std::min(std::ssize(frontier), reachable), frontier.end());
}

void EgoSearch::choose(Growing& module, std::span<const SvmOutcome> outcomes, const Searched& searched) const {
  const auto best =
      std::ranges::max_element(outcomes, {}, [&](const SvmOutcome& outcome) { return merit_.of(outcome); });
  const SvmOutcome& now = module.grown.outcome;
  const bool improves =
      options_.score == SvmMeasure::loss ? now.loss - best->loss > kLeastGain : best->auc > now.auc;
  if (!improves && std::ssize(module.grown.genes) >= options_.grow_to) return module.frontier.clear();
  module.grown.outcome = *best;
  admit(module, module.frontier[best - outcomes.begin()].gene(), searched);
}

std::vector<EgoSearch::Growing> EgoSearch::plant_egos(const Searched& searched) const {
  std::vector<std::vector<Growing>> planted(searched.t.rows());
  workers_.for_rows(searched.t.rows(), 8 * network_.size(), [&](Index row) {
    for (const Index32 ego : ranking(searched, row).egos(options_))
      admit(planted[row].emplace_back(Growing{row}), ego, searched);
  });
  std::vector<Growing> modules;
  for (std::vector<Growing>& some : planted) std::ranges::move(some, std::back_inserter(modules));
  return modules;
}

Searched EgoSearch::run(const Relabellings& batch) const {
  TStatistics tests = backend_.t_statistics(panels_, batch, t_request_);
  const int rounds = options_.importance == Importance::propagation ? kPropagationRounds : 0;
  GeneRanks ranks = backend_.rank_genes(graph_, tests, {least_evidence(options_), rounds});
  Searched searched{
      backend_.download(std::move(tests.t)), std::move(ranks), {}, std::vector<std::int32_t>(batch.size())};
  std::vector<Growing> modules = plant_egos(searched);

  const auto score = [&](const SvmJobs& jobs) {
    std::vector<SvmOutcome> outcomes = backend_.score_svm(z_scores_, batch, {jobs.jobs, jobs.genes}).jobs;
    for (std::size_t k = 0; k < outcomes.size(); ++k)
      searched.capped[jobs.jobs[k].relabelling] += outcomes[k].capped;
    return outcomes;
  };
  // An ego that has to grow needs no score of its own.
  if (options_.grow_to == 1) {
    SvmJobs jobs;
    for (const Growing& module : modules) jobs.add(module.row, module.grown.genes);
    for (std::size_t k = 0; const SvmOutcome& outcome : score(jobs)) modules[k++].grown.outcome = outcome;
  }
  while (true) {
    SvmJobs jobs;
    for (Growing& module : modules) {
      module.first_job = std::ssize(jobs.jobs);
      for (const RankKey candidate : shortlist(module)) {
        jobs.add(module.row, module.grown.genes);
        jobs.extend(candidate.gene());
      }
    }
    if (jobs.jobs.empty()) break;
    const std::vector<SvmOutcome> outcomes = score(jobs);
    workers_.for_rows(std::ssize(modules), kStepCost, [&](Index k) {
      Growing& module = modules[k];
      if (!module.frontier.empty())
        choose(module, std::span(outcomes).subspan(module.first_job, shortlist(module).size()), searched);
    });
  }

  searched.modules.resize(batch.size());
  for (Growing& module : modules) searched.modules[module.row].push_back(std::move(module.grown));
  for (std::vector<GrownModule>& grown : searched.modules) {
    std::ranges::stable_sort(grown, std::greater(),
                             [&](const GrownModule& module) { return merit_.of(module.outcome); });
  }
  return searched;
}

}  // namespace coexkit
