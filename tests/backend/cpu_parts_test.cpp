#include <gmock/gmock.h>

#include <cmath>

#include <coexkit/errors.hpp>
#include <coexkit/ward.hpp>

#include "cpu/crew.hpp"
#include "cpu/ranker.hpp"
#include "support/inputs.hpp"

namespace coexkit::test {
namespace {

TEST(Ranker, TellsApartValuesThatDifferInTheirLastBit) {
  const double above = std::nextafter(1.0, 2.0);
  std::vector<double> row{std::nextafter(above, 2.0), above, 0.0, 1, -1, -0.0, above, -above};
  cpu::Ranker(std::ssize(row)).rank(row.data());
  EXPECT_THAT(row, testing::ElementsAre(8, 6.5, 3.5, 5, 2, 3.5, 6.5, 1));
}

TEST(Crew, DoesEachPartOnceAndPassesOnAFailure) {
  std::vector<int> calls(7);
  const auto lead = [&](cpu::Crew& crew) {
    for (int round = 0; round < 2000; ++round) crew.share(std::ssize(calls), [&](Index part) { ++calls[part]; });
    throw Cancelled();
  };
  EXPECT_THROW(cpu::Crew::run(Workers(4), 2, lead), Cancelled);
  EXPECT_THAT(calls, testing::Each(2000));
}

TEST(Crew, LeavesWardsTreeAsItIs) {
  const auto heights_on = [](int threads) {
    SymmetricMatrix<double> distances(2600);
    formulas::Random random = seeded(1);
    for (Index i = 0; i < distances.size(); ++i)
      std::ranges::generate(distances.lower_row(i), [&] { return random.uniform(); });
    Context context({.device = Device::cpu, .threads = threads});
    std::vector<double> heights;
    for (const Tree tree = ward(context, std::move(distances)); const Merge& merge : tree.merges)
      heights.push_back(merge.height);
    return heights;
  };
  EXPECT_EQ(heights_on(3), heights_on(1));
}

}  // namespace
}  // namespace coexkit::test
