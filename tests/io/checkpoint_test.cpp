#include <fstream>

#include <coexkit/io/checkpoint.hpp>

#include "support/files.hpp"

namespace coexkit::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

Tally small_tally() {
  return {.identity = {{"seed", "1"}},
          .stop_after = 2,
          .observed = {1.5, -0.25},
          .finished = {{1, {{2.0, 0, 1}, {0.5, 1, 0}}}, {7, {{3.0, 0, 0}}}},
          .reached = {1, 3},
          .reached_step_down = {2, 3},
          .first_reached = {{7}, {1, 2}},
          .planned = 9};
}

void expect_small_tally(const Tally& found) {
  const Tally tally = small_tally();
  EXPECT_THAT(found, FieldsAre(tally.identity, tally.stop_after, tally.observed, tally.finished, tally.reached,
                               tally.reached_step_down, tally.first_reached, tally.planned));
}

TEST(Checkpoint, ReadsBackWhole) {
  const Scratch here;
  io::write_checkpoint(here / "new/run", {small_tally()});
  expect_small_tally(io::read_checkpoint(here / "new/run").tally);
  EXPECT_THAT(names_in(here / "new"), ElementsAre("run"));
}

TEST(Checkpoint, AnyChangedOrLostByteIsRefused) {
  Scratch here;
  io::write_checkpoint(here / "run", {small_tally(), Shard{1, 2, 0}, {{"command", "permute"}}});
  std::ifstream file(here / "run", std::ios::binary);
  const std::string whole(std::istreambuf_iterator<char>(file), {});
  for (std::size_t k = 0; k < whole.size(); ++k) {
    std::string changed = whole;
    changed[k] ^= 1;
    for (const std::string& bytes : {changed, whole.substr(0, k)}) {
      EXPECT_THAT([&] { (void)io::read_checkpoint(here.write("bad", bytes)); }, refuses("damaged")) << k;
    }
  }
}

}  // namespace
}  // namespace coexkit::test
