#include <nlohmann/json.hpp>

#include "cli/study_files.hpp"

namespace coexkit::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// Open MPI leaks by design, and refuses root and more ranks than cores unless told.
constexpr const char* kLauncher = R"(
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 ASAN_OPTIONS=detect_leaks=0
  export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_odls_base_sigkill_timeout=0
  same() { diff -r --exclude summary.json --exclude '*.checkpoint' --exclude '.coexkit-*' "$@"; }
)";

class Cluster : public WithStudyFiles {
 protected:
  Cluster() { preamble_ = kLauncher; }
};

#define SKIP_WITHOUT_MPI() \
  if (run("command -v mpirun coexkit_on_ranks | wc -l").out != "2\n") GTEST_SKIP() << "Built without MPI"

// Commands with and without early stopping. Sites do not differ, so runs that compare them do stop.
class EveryWay : public Cluster, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    Cluster::SetUp();
    preamble_ += R"sh(noise="matrix.tsv --scale log2 --clinical clinical.csv --group site --contrast 0,1"
                      run="coexkit )sh" +
                 GetParam() + "\"\n";
    succeed("$run --out one");
  }
};

TEST_P(EveryWay, RanksWriteTheSameTables) {
  SKIP_WITHOUT_MPI();
  succeed("for n in 1 2 5; do mpirun -n $n $run --out ranks$n; same one ranks$n; done");
  EXPECT_EQ(summary_in("ranks5").at("ranks"), 5);
}

TEST_P(EveryWay, ShardsAndSeveralDevicesWriteTheSameTables) {
  succeed(R"(for part in 4 2 7 1 3 6 5; do $run --shard $part/7 --out shards; done
             (cd / && coexkit merge "$OLDPWD/shards" --out "$OLDPWD/merged")
             same one merged
             $run --device cpu,cpu,cpu --out devices
             same one devices)");
}

INSTANTIATE_TEST_SUITE_P(
    Of, EveryWay,
    testing::Values("permute $in --permutations 3000", "permute $in --correction max-t --stop-after 10",
                    "permute $noise --correction bh --stop-after 3 --top 10",
                    "egonet $ego --gene-sets sets.gmt --permutations 60 --attract-permutations 50",
                    "egonet $noise --network pairs.tsv --stop-after 5"),
    [](const auto& named) { return std::to_string(named.index); });

// What users have stored must stay readable: never regenerate this file.
TEST_F(Cluster, ACheckpointOfFormatOneIsExtended) {
  EXPECT_THAT(succeed("cp '" COEXKIT_SOURCE_DIR R"(/tests/data/format-1.checkpoint' old.checkpoint
    coexkit simulate --genes 8 --samples 20 --modules 0 --scale log2 --out in --quiet
    { echo sample,arm; printf 'sample%s,a\nsample%s,b\n' $(seq -w 20); } >arms.csv
    run="coexkit permute in/expression.tsv --scale log2 --clinical arms.csv --group arm --permutations 60"
    $run --checkpoint old.checkpoint --out resumed
    $run --out fresh --quiet
    same fresh resumed)"),
              HasSubstr("has 20 relabellings"));
}

TEST_F(Cluster, AKilledJobResumesOnOtherRanks) {
  SKIP_WITHOUT_MPI();
  for (const char* stopping : {"", "--correction max-t --stop-after 10"}) {
    succeed(std::string("run=\"coexkit permute $in ") + stopping + R"sh("
      rm -f saved
      for n in 3 2 5; do
        size=$(($(stat -c %s saved 2>/dev/null || echo 8000) + RANDOM))
        mpirun -n $n $run --permutations 50000000 --checkpoint saved --checkpoint-every 0 --out killed 2>/dev/null &
        until (($(stat -c %s saved 2>/dev/null || echo 0) > size)); do kill -0 $!; done
        kill -KILL $(cat /proc/$!/task/*/children | xargs -n 1 | shuf)
        if wait $!; then exit 1; fi
      done
      all=$(($(stat -c %s saved) / 4 + 200000))
      mpirun -n 4 $run --permutations $all --checkpoint saved --out resumed
      $run --permutations $all --out unbroken
      same resumed unbroken)sh");
  }
}

TEST_F(Cluster, AnErrorOnOneRankEndsTheJobWithItsMessage) {
  SKIP_WITHOUT_MPI();
  for (const auto& [others, message] : std::vector<std::pair<std::string, std::string>>{
           {"--memory 1k", "rank 2: counting 10000000 permutations needs"},
           {"--device gpu", "rank 2: --device is 'gpu'"},
           {"--bogus", "rank 2: The following argument was not expected"},
           {"--seed 2", "rank 2: its input, method or shard differs"}}) {
    expect_refusal(
        "run=\"coexkit permute $in --permutations 10000000 --out run\"; mpirun -n 2 $run : -n 1 $run " + others,
        message);
    EXPECT_FALSE(std::filesystem::exists(here_ / "run"));
  }
  EXPECT_EQ(run("mpirun -n 3 coexkit egonet $in --network absent 2>&1 | grep -c absent").out, "1\n");
}

TEST_F(Cluster, AProgramBringsItsOwnCommunicator) {
  SKIP_WITHOUT_MPI();
  EXPECT_EQ(succeed("mpirun -n 3 coexkit_on_ranks"), succeed("mpirun -n 1 coexkit_on_ranks"));
}

TEST_F(Cluster, ThePlainCommandNeedsNoMpi) {
  EXPECT_THAT(succeed("ldd $(command -v coexkit)"), Not(HasSubstr("mpi.so")));
}

TEST_F(Cluster, AFinishedRunIsExtended) {
  EXPECT_THAT(
      succeed(R"(for part in 1 2; do coexkit permute $in --permutations 100 --shard $part/2 --out shards; done
                         for part in 1 2 3; do coexkit permute $in --permutations 400 --after 100 --shard $part/3 --out shards; done
                         coexkit merge shards --checkpoint all --out merged
                         coexkit permute $in --permutations 400 --out whole
                         same merged whole
                         coexkit permute $in --permutations 500 --checkpoint all)"),
      AllOf(HasSubstr("shard's 100 relabellings"), HasSubstr("all has 400 relabellings")));
  EXPECT_THAT(run("coexkit permute $in --permutations 400 --shard 1/2 --out shards").err,
              HasSubstr("to add more, use --after"));
}

TEST_F(Cluster, MergeNamesEveryBadShard) {
  succeed(R"(for part in 1 2 4 5; do coexkit permute $in --permutations 600 --shard $part/6 --checkpoint $part; done
             coexkit permute $in --permutations 600 --seed 9 --shard 6/6 --checkpoint 6
             cp 2 again; truncate -s -1 5)");
  const ShellRun outcome = run("coexkit merge 1 2 again 4 5 6 --out merged");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("again does not go with 2: it repeats relabellings 101 to 200"),
                                 HasSubstr("5 is damaged"),
                                 HasSubstr("6 does not go with 1: it is of another run, with other seed"),
                                 HasSubstr("relabellings 201 to 300, 401 to 600 of 600 are missing"),
                                 HasSubstr("--shard 3/6, 5/6, 6/6")));
  EXPECT_FALSE(std::filesystem::exists(here_ / "merged"));
  EXPECT_THAT(run("coexkit permute $in --shard 0/6").err, HasSubstr("I from 1 to N"));
}

TEST_F(Cluster, MergeRefusesDataThatHasChanged) {
  succeed("coexkit permute $in --shard 1/1 --out shards; sed -i '$d' matrix.tsv");
  EXPECT_THAT(run("coexkit merge shards").err, HasSubstr("other data"));
}

}  // namespace
}  // namespace coexkit::test
