#include <coexkit/modules.hpp>
#include <coexkit/simulate.hpp>

#include "support/cohorts.hpp"
#include "support/studies.hpp"
#include "support/targets.hpp"

// A card is fast only if it is given few, large pieces of work. The host build counts them.
namespace coexkit::test {
namespace {

struct Asked {
  Index launches;
  Index waits;
  Index bytes_up;
  Index bytes_down;
};

Asked asked_by(const std::function<void(Context&)>& work) {
  auto& [launches, waits, bytes_up, bytes_down, selections] = cuda_host::traffic();
  launches = waits = bytes_up = bytes_down = 0;
  Context gpu = cuda_host_context({.device = Device::cuda});
  work(gpu);
  return {launches, waits, bytes_up, bytes_down};
}

// The usual runner sizes its ranges by the clock.
void in_one_range(Context& context, RangeWork& work) {
  const auto counter = work.counter(context);
  work.add(counter->count(work.take(1000).value()));
}

TEST(Traffic, ModulesAskNothingPerGene) {
  const auto with_genes = [](Index genes) {
    Context cpu({.device = Device::cpu});
    const Simulation drawn =
        simulate(cpu, {.genes = genes, .samples = 100, .modules = 6, .module_size = genes / 50});
    return asked_by([&](Context& gpu) { (void)find_modules(gpu, drawn.expression.on(Scale::counts)); });
  };
  const Asked few = with_genes(300);
  const Asked many = with_genes(1200);
  EXPECT_EQ(many.launches, few.launches);
  EXPECT_EQ(many.waits, few.waits);
  EXPECT_LE(many.waits, 20);
  // Three matrices are prepared: the samples, in which to seek replicates; the genes; and their shuffled copy.
  constexpr Index kMatrix = bytes_of<double>(Index{1200} * 100);
  EXPECT_EQ(many.bytes_up / kMatrix, 3);
  EXPECT_EQ(many.bytes_down / kMatrix, 1);
}

TEST(Traffic, MaxTAsksNothingPerPermutation) {
  const Study study({.genes = 200});
  const auto with_permutations = [&](Index count) {
    return asked_by([&](Context& gpu) {
      (void)permute(gpu, study.comparison.design, WelchT{study.comparison.expression.values.view()}, {count},
                    {in_one_range});
    });
  };
  const Asked few = with_permutations(20);
  const Asked many = with_permutations(320);
  EXPECT_EQ(many.launches, few.launches);
  EXPECT_EQ(many.waits, few.waits);
  EXPECT_EQ(many.bytes_up / bytes_of<double>(Index{200} * 27), 1);
}

TEST(Traffic, EgonetAsksNothingPerPermutation) {
  const Study study({.genes = 80, .size_a = 5, .samples = 12});
  const auto with_permutations = [&](Index count) {
    const EgonetOptions options{
        .search = {.max_egos = 1, .candidates = 1, .max_size = 4}, .permutations = count, .alpha = 0.5};
    return asked_by([&](Context& gpu) {
      (void)egonet(gpu, study.comparison, study.interactions, {}, options, {in_one_range});
    });
  };
  const Asked few = with_permutations(10);
  const Asked many = with_permutations(160);
  EXPECT_EQ(many.launches, few.launches);
  EXPECT_EQ(many.waits, few.waits);
}

TEST(Traffic, FusionStaysOnTheCardBetweenRounds) {
  const Patients cohort({.patients = 40});
  const auto with_rounds = [&](Index rounds) {
    const FuseOptions options{.features = Features::rows, .similarity = {.rounds = rounds}};
    return asked_by([&](Context& gpu) { (void)fuse(gpu, cohort.views(), options); });
  };
  const Asked few = with_rounds(2);
  const Asked many = with_rounds(10);
  EXPECT_GT(many.launches, few.launches);
  EXPECT_EQ(many.waits, few.waits);
  EXPECT_EQ(many.bytes_up, few.bytes_up);
  EXPECT_EQ(many.bytes_down, few.bytes_down);
}

}  // namespace
}  // namespace coexkit::test
