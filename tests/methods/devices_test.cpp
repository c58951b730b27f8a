#include <thread>

#include <coexkit/ranks.hpp>

#include "support/files.hpp"
#include "support/studies.hpp"
#include "support/targets.hpp"

namespace coexkit::test {
namespace {

TEST(SeveralDevices, GiveTheResultOfOne) {
  const Study study({.genes = 45, .size_a = 5, .samples = 13});
  Context cpu({.device = Device::cpu});
  Context first = cuda_host_context({.device = Device::cuda, .gpu = 0, .threads = 1});
  Context second = cuda_host_context({.device = Device::cuda, .gpu = 1, .threads = 1});
  const Execution on_both{.runner = run_with_helpers({&second})};
  const WelchT genes{study.comparison.expression.values.view()};
  for (const std::optional<Index> stop_after : {std::optional<Index>(), std::optional<Index>(3)}) {
    const PermuteOptions options{.permutations = 300, .correction = Correction::max_t, .stop_after = stop_after};
    EXPECT_EQ(in_full(permute(first, study.comparison.design, genes, options, on_both)),
              in_full(permute(cpu, study.comparison.design, genes, options)));
    const EgonetOptions search{
        .search = {.candidates = 2, .max_size = 4}, .folds = {2}, .permutations = 19, .stop_after = stop_after};
    EXPECT_EQ(in_full(egonet(first, study.comparison, study.interactions, {}, search, on_both)),
              in_full(egonet(cpu, study.comparison, study.interactions, {}, search)));
  }
}

TEST(SeveralDevices, UsingOneStartsNoOther) {
  const Study study({.genes = 45, .size_a = 5, .samples = 13});
  const std::int64_t before = cuda_host::traffic().selections[0];
  // A new thread has no device of its own.
  std::jthread([&] {
    Context second = cuda_host_context({.device = Device::cuda, .gpu = 1});
    EXPECT_EQ(correlate(second, study.comparison.expression.values.view()).size(), 45);
  }).join();
  EXPECT_EQ(cuda_host::traffic().selections[0], before);
}

TEST(SeveralDevices, AFailureOnOneStopsAll) {
  const Study study({});
  Context cpu({.device = Device::cpu});
  Context small({.device = Device::cpu, .memory = 100});
  const auto run = [&] {
    (void)permute(cpu, study.comparison.design, WelchT{study.comparison.expression.values.view()},
                  {.permutations = 10'000'000}, {.runner = run_with_helpers({&small})});
  };
  EXPECT_THAT(run, refuses<OutOfMemory>("permuting 60 genes"));
}

DeviceList two_gpus() { return {{{"cpu", "", 0}, {"cuda:0", "", 1000}, {"cuda:1", "", 1000}}, ""}; }

TEST(ShareOfNode, RanksTakeTheGpusInTurn) {
  const auto of = [](int node_rank, const ContextOptions& options) {
    return share_of_node({.node_rank = node_rank, .node_ranks = 3}, options, two_gpus);
  };
  EXPECT_EQ(of(1, {}).gpu, 1);
  EXPECT_EQ(of(1, {}).device, Device::automatic);
  EXPECT_EQ(of(2, {}).device, Device::cpu);
  EXPECT_EQ(of(2, {.device = Device::cuda}).gpu, 0);
  EXPECT_EQ(of(2, {.device = Device::cuda}).gpu_memory, 400);
  EXPECT_EQ(of(1, {.device = Device::cuda}).gpu_memory, std::nullopt);
  EXPECT_EQ(of(0, {.device = Device::cuda, .gpu = 1}).gpu, 1);
}

TEST(ShareOfNode, RanksShareCoresAndMemory) {
  const ContextOptions share = share_of_node({.node_ranks = 5, .cores = 0.4}, {.device = Device::cpu});
  EXPECT_EQ(share.threads, 1);
  EXPECT_EQ(share.memory, Context({.device = Device::cpu}).memory_budget() / 5);
  EXPECT_EQ(share_of_node({.cores = 1}, {.device = Device::cpu, .threads = 7}).threads, 7);
}

}  // namespace
}  // namespace coexkit::test
