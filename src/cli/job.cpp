#include "cli/job.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include <coexkit/io/report.hpp>

#include "cli/devices.hpp"
#include "core/refuse.hpp"
#include "io/output_file.hpp"

namespace coexkit::cli {
namespace {

using io::Json;

std::vector<Context> make_contexts(const Invocation& invocation, const JobOptions& job, Job::Devices allowed,
                                   ProgressLine& progress) {
  ContextOptions common = job.limits.on(Device::automatic);
  if (job.gpu_memory) common.gpu_memory = job.gpu_memory->count;
  std::vector<ContextOptions> devices = parse_devices(job.device, common);
  if (devices.size() > 1 && allowed == Job::Devices::one) {
    refuse("--device names {} devices, but coexkit {} uses one", devices.size(), invocation.command);
  }
  if (!job.quiet && invocation.leads() && ProgressLine::has_terminal()) {
    devices.front().progress = [&progress](std::string_view stage, double done) { progress.show(stage, done); };
  }
  std::vector<Context> contexts;
  for (ContextOptions& options : devices) {
    if (invocation.ranks != nullptr) options = share_of_node(invocation.ranks->placement(), options);
    if (const auto count = static_cast<int>(devices.size()); count > 1) {
      options.threads = std::max(1, Context({.device = Device::cpu, .threads = options.threads}).threads() / count);
    }
    try {
      contexts.emplace_back(options);
    } catch (const DeviceUnavailable& reason) {
      throw DeviceUnavailable(
          fmt::format("--device {} cannot be used: {}. Use --device cpu or auto", job.device, reason.what()));
    }
  }
  return contexts;
}

Json settings_of(const Options& options) {
  Json settings;
  for (const Option& option : options.all()) {
    std::string key = option.name.substr(option.name.find_first_not_of('-'));
    std::ranges::replace(key, '-', '_');
    const auto as_json = []<class T>(const T& value) {
      if constexpr (std::same_as<T, std::monostate>) {
        return Json();
      } else if constexpr (std::same_as<T, std::filesystem::path>) {
        return Json(value.string());
      } else {
        return Json(value);
      }
    };
    settings[key] = std::visit(as_json, option.get());
  }
  return settings;
}

// A report is made to be passed on, so it names files without their folders. Nor does it say how the machine was
// used.
std::vector<io::ReportSetting> report_settings(const Options& options) {
  std::vector<io::ReportSetting> settings;
  for (const Option& option : options.all()) {
    const auto add = [&]<class T>(const T& value) {
      if constexpr (std::same_as<T, std::filesystem::path>) {
        settings.push_back({option.name, value.filename().string(), option.help});
      } else if constexpr (std::same_as<T, std::vector<std::string>>) {
        if (!value.empty()) settings.push_back({option.name, fmt::to_string(fmt::join(value, ", ")), option.help});
      } else if constexpr (!std::same_as<T, std::monostate>) {
        settings.push_back({option.name, fmt::to_string(value), option.help});
      }
    };
    if (option.scope == Scope::study && !option.is_positional()) std::visit(add, option.get());
  }
  return settings;
}

}  // namespace

void MachineLimits::declare(Options& options) {
  options.add("--threads", "N", threads, "CPU threads [all that the process may use]");
  options.add("--memory", "SIZE", memory, "Memory budget, such as 16G [all that the process may use]");
}

ContextOptions MachineLimits::on(Device device) const {
  return {
      .device = device, .threads = threads, .memory = memory.transform([](Bytes bytes) { return bytes.count; })};
}

void JobOptions::declare(Options& options, std::string_view command, Seed with_seed) {
  options.enter(Scope::study);
  if (with_seed == Seed::settable) options.add("--seed", "N", seed, "Seed of all random numbers");
  options.enter(Scope::machine);
  out = fmt::format("coexkit-{}", command);
  options.add("--out", "DIR", out, "Folder for the results");
  options.add("--device", "auto|cpu|cuda[:N]", device, "Where to compute");
  limits.declare(options);
  options.add("--gpu-memory", "SIZE", gpu_memory, "GPU memory budget [90% of what is free]");
  options.flag("--quiet", quiet, "Print only warnings and errors");
  options.flag("--no-report", no_report, "Write only tables and summary.json: no page, figures or networks");
}

Job::Job(const Invocation& invocation, JobOptions& options, std::vector<std::string> outputs, Devices devices)
    : invocation_(invocation),
      options_(options),
      contexts_(make_contexts(invocation, options, devices, progress_)),
      cancel_on_signal_(context()) {
  if (invocation.leads())
    folder_ = std::make_unique<io::OutputFolder>(options.out, std::string(invocation.command), std::move(outputs),
                                                 invocation.options.paths());
  // So that summary.json shows the values that were used.
  options.limits = {context().threads() * static_cast<int>(contexts_.size()), Bytes{context().memory_budget()}};
}

RangeRunner Job::runner() {
  std::vector<Context*> helpers;
  for (Context& helper : std::span(contexts_).subspan(1)) helpers.push_back(&helper);
  return helpers.empty() ? run_locally : run_with_helpers(helpers);
}

void Job::warn(const std::vector<std::string>& warnings) { warnings_.append_range(warnings); }

void Job::say(std::string_view line) {
  progress_.erase();
  if (!options_.quiet) fmt::print("{}\n", line);
  (void)std::fflush(stdout);
}

void Job::report(const std::function<io::Report(io::ReportOptions&)>& make) {
  if (options_.no_report) return;
  io::ReportOptions options{report_settings(invocation_.options), sources_, warnings_};
  for (const auto& [name, bytes] : make(options).files) io::write_file(file(name), bytes);
  has_report_ = true;
}

Json Job::summary(const Json& results) const {
  Json inputs = Json::array();
  for (const io::Source& source : sources_) {
    inputs.push_back({{"path", source.path.string()}, {"bytes", source.bytes}, {"xxh128", source.checksum}});
  }
  std::string device = "cpu";
  Json seconds = Json::object();
  Json stage_devices = Json::object();
  for (const StageRecord& stage : contexts_.front().stages()) {
    seconds[stage.name] = stage.seconds;
    stage_devices[stage.name] = stage.device;
    if (stage.device != "cpu") device = stage.device;
  }
  seconds["total"] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  return {{"program", "coexkit"},
          {"version", version()},
          {"command", invocation_.command},
          {"arguments", std::vector(invocation_.arguments.begin(), invocation_.arguments.end())},
          {"settings", settings_of(invocation_.options)},
          {"inputs", inputs},
          {"device", device},
          {"ranks", invocation_.ranks != nullptr ? invocation_.ranks->placement().ranks : 1},
          {"stage_devices", stage_devices},
          {"seconds", seconds},
          {"warnings", warnings_},
          {"results", results}};
}

void Job::finish(const Json& results, std::string_view findings) { finish(results, findings, Json::object()); }

void Job::finish(const Json& results, std::string_view findings, const Json& headlines) {
  Json whole = summary(results);
  whole.update(headlines);
  folder_->commit(whole);
  progress_.erase();
  for (const std::string& warning : warnings_) fmt::print(stderr, "coexkit: warning: {}\n", warning);
  say(fmt::format("{}\nResults are in {}{}", findings, options_.out.string(),
                  has_report_ ? "; open report.html first" : ""));
}

}  // namespace coexkit::cli
