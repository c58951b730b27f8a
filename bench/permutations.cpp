// The Backend operations on batches of relabellings, and the workflows above them.
// Items are relabellings, or for score_svm, fits.

#include <map>

#include "benchmarks.hpp"
#include "egonet/gene_network.hpp"
#include "permute/gene_data.hpp"
#include "permute/plan.hpp"
#include "permute/svm_jobs.hpp"
#include "permute/tally.hpp"
#include "simulated_study.hpp"

namespace coexkit {
namespace {

constexpr Index kGenes = 5000;
constexpr Index kBatch = 256;
constexpr Index kSets = 160;

const SimulatedStudy& study_of(Index samples) {
  static std::map<Index, SimulatedStudy> made;
  Context context({.device = Device::cpu});
  return made.try_emplace(samples, context, kGenes, samples / 3, samples - samples / 3, 1).first->second;
}

class PermutationBench : Bench {
 public:
  PermutationBench(benchmark::State& state, const ContextOptions& device, const SimulatedStudy& study)
      : Bench(state, device),
        study_(study),
        design_(study.comparison.design),
        workers_(context().runtime().workers()),
        backend_(context().runtime().backend_for({Task::svm_fits, kGenes, study.values().cols()})),
        plan_(plan_relabellings(design_, 1, Folds{})),
        batch_(backend_.relabel(plan_, {1, kBatch + 1})) {}

  void relabel() {
    time_items(kBatch, [&] { return backend_.relabel(plan_, {1, kBatch + 1}); });
  }

  void t_statistics() {
    const GenePanels panels = upload_panels(workers_, backend_, study_.values(), design_);
    time_items(kBatch, [&] {
      return backend_.t_statistics(panels, batch_, t_request(design_, Variance::unequal, Side::both));
    });
  }

  void module_correlations() {
    const SetMembers members(study_.modules, kGenes, 2);
    const ModuleColumns modules{
        backend_.upload(Matrix(unit_rows(workers_, study_.values(), members.rows).view().transposed())),
        members.ends};
    time_items(kBatch, [&] { return backend_.module_correlations(modules, batch_); });
  }

  void rank_genes() {
    const GeneNetwork network(workers_, study_.values(), study_.interactions.pairs, 0);
    const GeneGraph graph{upload_list(backend_, network.starts()), upload_list(backend_, network.neighbours())};
    const TStatistics tests = test_genes();
    time_items(kBatch, [&] { return backend_.rank_genes(graph, tests, {.rounds = 40}); });
  }

  void score_svm() {
    const Buffer<float> z = upload_z_scores(workers_, backend_, study_.values(), all_indices(kGenes));
    SvmJobs jobs;
    for (Index k = 0; k < kBatch * kSets; ++k)
      jobs.add(k / kSets, std::vector(study_.modules[k % kSets].begin(), study_.modules[k % kSets].begin() + 5));
    time_items(kBatch * kSets * plan_.fold_count,
               [&] { return backend_.score_svm(z, batch_, {jobs.jobs, jobs.genes}); });
  }

  void tally() {
    const TStatistics tests = test_genes();
    const std::vector<double> thresholds(kGenes, 2.0);
    const std::vector<Index32> order = family_order(thresholds);
    time_items(kBatch, [&] { return backend_.tally(tests.t, {order, thresholds}); });
  }

  void max_t() {
    const PermuteOptions options;
    time_items(options.permutations, [&] { return permute(context(), design_, WelchT{study_.values()}, options); });
  }

  void search() {
    const EgonetOptions options{.permutations = 100};
    time_items(options.permutations,
               [&] { return egonet(context(), study_.comparison, study_.interactions, {}, options); });
  }

 private:
  template <class Work>
  void time_items(Index items, const Work& work) {
    time(backend_, work);
    count_items(items);
  }

  TStatistics test_genes() {
    TRequest request = t_request(design_, Variance::unequal, Side::both);
    request.keep_df = true;
    return backend_.t_statistics(upload_panels(workers_, backend_, study_.values(), design_), batch_, request);
  }

  const SimulatedStudy& study_;
  const Design& design_;
  const Workers& workers_;
  Backend& backend_;
  RelabelPlan plan_;
  Relabellings batch_;
};

}  // namespace

void register_permutations(const std::string& id, const ContextOptions& device) {
  const Operations<PermutationBench> operations{
      {"relabel", &PermutationBench::relabel},
      {"t_statistics", &PermutationBench::t_statistics},
      {"module_correlations", &PermutationBench::module_correlations},
      {"rank_genes", &PermutationBench::rank_genes},
      {"score_svm", &PermutationBench::score_svm},
      {"tally", &PermutationBench::tally},
      {"permute", &PermutationBench::max_t},
      {"egonet", &PermutationBench::search},
  };
  for (const Index samples : {52, 111, 250, 500}) {
    register_each(id + "/" + std::to_string(samples) + "_samples", device, operations,
                  [=]() -> const SimulatedStudy& { return study_of(samples); });
  }
}

}  // namespace coexkit
