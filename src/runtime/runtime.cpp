#include "runtime/runtime.hpp"

#include <omp.h>

#include <algorithm>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/byte_size.hpp"
#include "core/refuse.hpp"
#include "runtime/host_memory.hpp"
#include "runtime/workload.hpp"

namespace coexkit {
namespace {

constexpr int kMostThreads = 1024;

// In bytes. Beyond it, a job keeps all threads busy by itself.
constexpr Index kLargestSmallJob = Index{128} << 20;

// A CPU thread does about this many multiply-adds in the half second that starting CUDA takes, and the
// second number in the time of a round of copies and launches. Both are estimates.
constexpr double kWorkToRepayStartup = 2.5e10;
constexpr double kWorkToRepayTransfer = 1e8;

ContextOptions checked(ContextOptions options) {
  if (options.threads) check_range("--threads", *options.threads, 1, kMostThreads);
  for (const auto& budget : {options.memory, options.gpu_memory}) {
    if (budget && *budget < 1) refuse("a memory budget of {} bytes is too small; it must be positive", *budget);
  }
  return options;
}

std::string over_budget(std::string_view purpose, Index needed, std::string_view kind, Index budget) {
  return fmt::format("{} needs {} of {}, and the budget is {}", purpose, format_bytes(needed), kind,
                     format_bytes(budget));
}

}  // namespace

Runtime::Runtime(ContextOptions options, PluginSource plugin)
    : options_(checked(std::move(options))),
      plugin_(std::move(plugin)),
      workers_(options_.threads.value_or(omp_get_max_threads()),
               [this](double done) {
                 if (options_.progress && running_stage_) options_.progress(stages_[*running_stage_].name, done);
               }),
      cpu_(workers_),
      budget_(options_.memory ? *options_.memory : host_memory_limit()) {
  if (options_.device == Device::cuda) open_gpu();
}

Backend& Runtime::backend_for(const Workload& workload) {
  Backend& backend = choose(workload);
  if (running_stage_ && &backend != &cpu_) stages_[*running_stage_].device = backend.id();
  return backend;
}

void Runtime::run_jobs(std::span<const Workload> workloads, const std::function<void(Runtime&, Index)>& job) {
  const Index share = unreserved_memory() / workers_.threads();
  std::vector<Index> small;
  std::vector<Index> large;
  for (Index k = 0; k < std::ssize(workloads); ++k) {
    // Half of a thread's share is left for what a job holds beside its workload.
    const bool is_small =
        &choose(workloads[k]) == &cpu_ && cpu_.least_memory(workloads[k]) <= std::min(kLargestSmallJob, share / 2);
    (is_small ? small : large).push_back(k);
  }
  for (const Index k : large) job(*this, k);
  workers_.for_chunks(std::ssize(small), 1, [&](Index place, Index end) {
    Runtime own({.device = Device::cpu, .threads = 1, .memory = share});
    job(own, small[place]);
    workers_.report(fraction(std::ssize(large) + end, std::ssize(workloads)));
  });
}

Backend& Runtime::choose(const Workload& workload) {
  if (options_.device == Device::automatic && repays_gpu(workload) && try_gpu() &&
      !obstacle(*gpu_.backend, workload)) {
    return *gpu_.backend;
  }
  Backend& backend = options_.device == Device::cuda ? *gpu_.backend : cpu_;
  if (const auto reason = obstacle(backend, workload)) throw OutOfMemory(*reason);
  return backend;
}

bool Runtime::repays_gpu(const Workload& workload) const {
  const double per_thread = multiply_adds(workload) / workers_.threads();
  return per_thread > (gpu_.backend ? kWorkToRepayTransfer : kWorkToRepayStartup);
}

void Runtime::open_gpu() { gpu_ = plugin_().open(options_.gpu.value_or(0), options_.gpu_memory, workers_); }

bool Runtime::try_gpu() {
  if (!gpu_.backend && !gpu_failed_) {
    try {
      open_gpu();
    } catch (const DeviceUnavailable&) {
      gpu_failed_ = true;
    }
  }
  return !gpu_failed_;
}

std::optional<std::string> Runtime::obstacle(const Backend& backend, const Workload& workload) const {
  const bool on_host = &backend == &cpu_;
  const auto own = backend.least_memory(workload);
  if (!own) {
    return fmt::format("{} is too large for the eigensolver on {}; {}{}", describe(workload), backend.id(),
                       on_host ? "" : "use --device cpu, or ", how_to_shrink(workload));
  }
  if (!on_host && *own > gpu_.budget) {
    return fmt::format("{}; use --device cpu, raise --gpu-memory if the card has more, or {}",
                       over_budget(describe(workload), *own, "GPU memory", gpu_.budget), how_to_shrink(workload));
  }
  const Index host = reserved_ + (on_host ? *own : transferred_bytes(workload));
  if (host > budget_) {
    return fmt::format("{}; raise --memory if the machine has more, or {}",
                       over_budget(describe(workload), host, "memory", budget_), how_to_shrink(workload));
  }
  return std::nullopt;
}

Reservation::Reservation(Runtime& runtime, Index bytes, std::string_view purpose)
    : runtime_(runtime), bytes_(bytes) {
  if (bytes > runtime.budget_ - runtime.reserved_) {
    throw OutOfMemory(over_budget(purpose, runtime.reserved_ + bytes, "memory", runtime.budget_) +
                      "; raise --memory if the machine has more");
  }
  runtime.reserved_ += bytes;
}

Stage::Stage(Runtime& runtime, std::string_view name) : runtime_(runtime) {
  runtime.workers_.throw_if_cancelled();
  if (runtime.running_stage_) return;
  if (runtime.options_.progress) runtime.options_.progress(name, 0);
  auto& stages = runtime.stages_;
  record_ = std::ranges::find(stages, name, &StageRecord::name) - stages.begin();
  if (record_ == stages.size()) stages.push_back({std::string(name), 0, runtime.cpu_.id()});
  runtime.running_stage_ = record_;
}

Stage::~Stage() {
  if (!record_) return;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  runtime_.stages_[*record_].seconds += elapsed.count();
  runtime_.running_stage_.reset();
}

}  // namespace coexkit
