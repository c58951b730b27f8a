#pragma once

#include <gtest/gtest.h>
#include <nlohmann/json_fwd.hpp>

#include <string>

#include "support/files.hpp"

namespace coexkit::test {

struct ShellRun {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs the built command as a user would, in a folder of its own.
class InShell : public testing::Test {
 protected:
  ShellRun run(const std::string& script);

  /// Fails the test unless the script succeeds. Gives its standard output.
  std::string succeed(const std::string& script);

  /// Fails the test unless the script ends as bad usage does, with this text in its message.
  void expect_refusal(const std::string& script, const std::string& message);

  /// The same of one command, which must also leave no output folder.
  void expect_clean_refusal(const std::string& arguments, const std::string& message);

  [[nodiscard]] nlohmann::json summary_in(const std::string& folder) const;

  Scratch here_;
  std::string preamble_;  ///< Runs before each script.

 private:
  Scratch streams_;
};

}  // namespace coexkit::test
