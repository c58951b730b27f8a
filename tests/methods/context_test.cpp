#include <cuda_runtime.h>
#include <omp.h>

#include <future>

#include <coexkit/modules.hpp>
#include <coexkit/simulate.hpp>

#include "runtime/runtime.hpp"
#include "support/files.hpp"
#include "support/targets.hpp"
#include "support/workflow.hpp"

namespace coexkit::test {
namespace {

using testing::Contains;
using testing::Field;

Simulation planted() {
  Context context;
  return simulate(context, {.genes = 300, .samples = 60, .modules = 4, .module_size = 25});
}

TEST(Context, AutoTakesTheGpuOnlyForLargeJobsThatFit) {
  const Context context = cuda_host_context({.threads = 2, .memory = Index{1} << 40});
  Runtime& runtime = context.runtime();
  EXPECT_EQ(runtime.backend_for({Task::edges, 1500, 150}).id(), "cpu");
  EXPECT_EQ(runtime.backend_for({Task::gtom_tree, 20'000}).id(), "cuda:0");
  EXPECT_EQ(runtime.backend_for({Task::gtom_tree, 50'000}).id(), "cpu");
}

TEST(Context, AskingForCudaNeverFallsBack) {
  Context context = cuda_host_context();
  EXPECT_THAT([&] { context.runtime().check({Task::gtom_tree, 50'000}); }, refuses<OutOfMemory>("GPU memory"));
  EXPECT_THAT([] { cuda_host_context({.device = Device::cuda, .gpu = 7}); }, refuses<DeviceUnavailable>("0 to 1"));
}

TEST(Context, ASecondGpuWorksAndTheCallersChoiceStays) {
  Context context = cuda_host_context({.device = Device::cuda, .gpu = 1});
  EXPECT_TRUE(matches_the_cpu(context, planted().expression.on(Scale::counts), {}));
  EXPECT_THAT(context.stages(), Contains(Field(&StageRecord::device, "cuda:1")));
  int current = -1;
  cudaGetDevice(&current);
  EXPECT_EQ(current, 0);
}

TEST(Context, AJobOverBudgetIsRefusedWithTheAmount) {
  Context context({.device = Device::cpu, .memory = 150'000});
  EXPECT_THAT([&] { (void)find_modules(context, planted().expression.on(Scale::counts)); },
              testing::ThrowsMessage<OutOfMemory>(testing::ContainsRegex("needs [0-9.]+ KiB of memory.*--memory")));
}

TEST(Context, CancellingStopsTheWork) {
  std::optional<Context> context;
  std::vector<std::string> stages;
  context.emplace(ContextOptions{.progress = [&](std::string_view stage, double /*done*/) {
    stages.emplace_back(stage);
    if (stage == "distances") context->cancel();
  }});
  EXPECT_THROW((void)find_modules(*context, planted().expression.on(Scale::counts)), Cancelled);
  EXPECT_EQ(stages.back(), "distances");
}

TEST(Context, LeavesOpenMpSettingsAsTheyWere) {
  const int before = omp_get_max_threads();
  Context context({.threads = before + 3});
  EXPECT_GE(recode(context, planted().expression.on(Scale::counts)).summary.essential_dimension, 3);
  EXPECT_EQ(omp_get_max_threads(), before);
}

TEST(SeparateContexts, WorkFromSeparateThreads) {
  const auto modules_with = [](int threads) {
    const int before = omp_get_max_threads();
    Context context({.threads = threads});
    const Simulation drawn = simulate(context, {.genes = 400, .samples = 60, .modules = 4});
    const ModulesResult found =
        find_modules(context, drawn.expression.on(Scale::counts), {.denoise = Denoise::recode});
    EXPECT_EQ(omp_get_max_threads(), before);
    return found.module;
  };
  const std::vector<Index> alone = modules_with(1);
  EXPECT_EQ(std::ranges::max(alone), 4);
  std::vector<std::future<std::vector<Index>>> runs;
  for (const int threads : {1, 2, 3, 1}) runs.push_back(std::async(std::launch::async, modules_with, threads));
  for (auto& run : runs) EXPECT_EQ(run.get(), alone);
}

}  // namespace
}  // namespace coexkit::test
