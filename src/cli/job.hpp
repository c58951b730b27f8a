#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <coexkit/context.hpp>
#include <coexkit/io/read.hpp>

#include "cli/command.hpp"
#include "cli/progress.hpp"
#include "cli/signals.hpp"
#include "io/output_folder.hpp"

namespace coexkit::io {
struct Report;
struct ReportOptions;
}  // namespace coexkit::io

namespace coexkit::cli {

/// The options that say how much of the machine to use.
struct MachineLimits {
  std::optional<int> threads;
  std::optional<Bytes> memory;

  void declare(Options& options);

  [[nodiscard]] ContextOptions on(Device device) const;
};

/// The options of every command that writes results.
struct JobOptions {
  std::filesystem::path out;
  std::string device = "auto";
  MachineLimits limits;
  std::optional<Bytes> gpu_memory;
  std::uint64_t seed = 1;
  bool quiet = false;
  bool no_report = false;

  enum class Seed : std::uint8_t { settable, none };

  void declare(Options& options, std::string_view command, Seed with_seed = Seed::settable);
};

/// One run of a command: its context, its output folder, and the account of it in summary.json.
class Job {
 public:
  enum class Devices : std::uint8_t { one, several };

  /// @param outputs  Every table that the command may write.
  Job(const Invocation& invocation, JobOptions& options, std::vector<std::string> outputs,
      Devices devices = Devices::one);

  [[nodiscard]] const Invocation& invocation() const { return invocation_; }
  [[nodiscard]] Context& context() { return contexts_.front(); }
  /// Uses every device.
  [[nodiscard]] RangeRunner runner();

  [[nodiscard]] const std::filesystem::path& folder() const { return options_.out; }
  [[nodiscard]] std::filesystem::path file(const std::string& name) { return folder_->file(name); }

  /// Gives every rank the leader's values.
  template <class... Values>
  void share(Values&... values) const {
    if (invocation_.ranks != nullptr) (broadcast(*invocation_.ranks, values), ...);
  }

  /// Records an input, and hands on its data.
  template <class T>
  T note(io::Loaded<T> loaded) {
    warn(loaded.source.warnings);
    sources_.push_back(std::move(loaded.source));
    return std::move(loaded.data);
  }

  void warn(const std::vector<std::string>& warnings);

  /// Prints a line, unless --quiet is given.
  void say(std::string_view line);

  /// Unless --no-report is given, stores what `make` gives for this run's settings, inputs and warnings so far.
  void report(const std::function<io::Report(io::ReportOptions&)>& make);

  /// Writes summary.json, puts the results in place, and prints the warnings and the findings.
  void finish(const io::Json& results, std::string_view findings);
  /// The same, with some keys at the top of summary.json too.
  void finish(const io::Json& results, std::string_view findings, const io::Json& headlines);

 private:
  [[nodiscard]] io::Json summary(const io::Json& results) const;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Invocation& invocation_;
  const JobOptions& options_;
  ProgressLine progress_;
  std::vector<Context> contexts_;
  CancelOnSignal cancel_on_signal_;
  std::unique_ptr<io::OutputFolder> folder_;  // Only the leader has one.
  std::vector<io::Source> sources_;
  std::vector<std::string> warnings_;
  bool has_report_ = false;
};

}  // namespace coexkit::cli
