#include "cli/shell.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include <cstdlib>

namespace coexkit::test {

ShellRun InShell::run(const std::string& script) {
  const auto programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const auto out = streams_ / "out";
  const auto err = streams_ / "err";
  const std::string line =
      fmt::format("cd '{}' && PATH='{}':$PATH bash '{}' >'{}' 2>'{}'", (here_ / "").string(), programs.string(),
                  streams_.write("script", preamble_ + script).string(), out.string(), err.string());
  const int status = std::system(line.c_str());  // NOLINT: running a shell is the point.
  return {WEXITSTATUS(status), text_of(out), text_of(err)};
}

std::string InShell::succeed(const std::string& script) {
  const ShellRun outcome = run("set -e\n" + script);
  EXPECT_EQ(outcome.status, 0) << script << '\n' << outcome.err;
  return outcome.out;
}

void InShell::expect_refusal(const std::string& script, const std::string& message) {
  const ShellRun outcome = run(script);
  EXPECT_EQ(outcome.status, 2) << script;
  EXPECT_THAT(outcome.err, testing::HasSubstr(message)) << script;
}

void InShell::expect_clean_refusal(const std::string& arguments, const std::string& message) {
  expect_refusal("coexkit " + arguments + " --out refused/run", message);
  EXPECT_FALSE(std::filesystem::exists(here_ / "refused")) << arguments;
}

nlohmann::json InShell::summary_in(const std::string& folder) const {
  return nlohmann::json::parse(text_of(here_ / folder / "summary.json"));
}

}  // namespace coexkit::test
