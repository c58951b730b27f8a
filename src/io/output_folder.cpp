#include "io/output_folder.hpp"

#include <dirent.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "core/digest.hpp"
#include "core/refuse.hpp"
#include "io/output_file.hpp"

namespace coexkit::io {

namespace fs = std::filesystem;

/// Lasts until the object, or its process, ends.
class FolderLock {
 public:
  enum class Wait : std::uint8_t { yes, no };

  explicit FolderLock(const fs::path& folder, Wait wait = Wait::yes)
      : handle_(opendir(folder.c_str()), closedir),
        is_held_(handle_ && flock(dirfd(handle_.get()), wait == Wait::yes ? LOCK_EX : LOCK_EX | LOCK_NB) == 0) {}

  [[nodiscard]] bool is_held() const { return is_held_; }

 private:
  std::unique_ptr<DIR, int (*)(DIR*)> handle_;
  bool is_held_;
};

namespace {

constexpr const char* kSummary = "summary.json";
constexpr const char* kRecords = "folder";

bool stays_inside(const fs::path& name) {
  return name.has_filename() && name.is_relative() && !std::ranges::contains(name, fs::path(".."));
}

// The size and a checksum of the start tell an edited table without reading gigabytes. Empty unless it is a file.
std::string fingerprint(const fs::path& path) {
  constexpr std::uintmax_t kStart = 1 << 20;
  std::error_code absent;
  if (!fs::is_regular_file(fs::symlink_status(path, absent))) return "";
  const std::uintmax_t size = fs::file_size(path);
  std::string start(std::min(size, kStart), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return fmt::format("{}:{}", size, digest(start));
}

// By name, the files that are still as coexkit wrote them. Null if there is no summary, or it is not ours.
Json records_in(const fs::path& folder) {
  try {
    if (!fs::is_regular_file(folder / kSummary)) return {};
    const Json summary = Json::parse(std::ifstream(folder / kSummary));
    if (summary.at("program") != "coexkit") return {};
    Json intact = Json::object();
    for (const auto& [name, record] : summary.at(kRecords).items()) {
      if (!stays_inside(name) || !record.contains("command")) continue;
      const std::string found = fingerprint(folder / name);
      if (!found.empty() && record.at("fingerprint") == found) intact[name] = record;
    }
    return intact;
  } catch (const std::exception&) {
    return {};
  }
}

// Not every cluster's file system shares locks between machines, so each machine judges only its own runs.
std::string staging_prefix() {
  utsname machine{};
  uname(&machine);
  return fmt::format(".coexkit-{}-", digest(machine.nodename).substr(0, 8));
}

void remove_what_killed_runs_left(const fs::path& folder) {
  std::error_code ignored;
  const std::string prefix = staging_prefix();
  for (const fs::path& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.filename().string().starts_with(prefix) && FolderLock(entry, FolderLock::Wait::no).is_held())
      fs::remove_all(entry, ignored);
  }
}

void remove_with_emptied_folders(const fs::path& folder, const fs::path& name) {
  fs::remove(folder / name);
  for (fs::path level = name.parent_path(); !level.empty(); level = level.parent_path())
    rmdir((folder / level).c_str());
}

}  // namespace

std::string as_lines(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

OutputFolder::OutputFolder(fs::path folder, std::string command, std::vector<std::string> names,
                           std::vector<fs::path> inputs)
    : folder_(std::move(folder)), command_(std::move(command)), inputs_(std::move(inputs)) {
  if (folder_.empty()) refuse("--out is empty; name a folder, or . for this one");
  names.emplace_back(kSummary);
  {
    const FolderLock turn(folder_);
    const Json records = records_in(folder_);
    for (const std::string& name : names) check_free(name, records);
  }
  make_staging_folder();
}

OutputFolder::~OutputFolder() { remove_own_folders(); }

bool OutputFolder::is_input(const fs::path& path) const {
  std::error_code absent;
  return std::ranges::any_of(inputs_, [&](const fs::path& input) { return fs::equivalent(input, path, absent); });
}

void OutputFolder::check_free(const std::string& name, const Json& records) const {
  const fs::path target = folder_ / name;
  std::error_code absent;
  if (!fs::exists(fs::symlink_status(target, absent))) return;
  if (is_input(target)) refuse("the results would replace the input {}; choose another --out", target.string());
  if (name == kSummary ? records.is_null() : !records.contains(name)) {
    refuse(
        "the results would replace {}, which coexkit did not write, or which has changed since; move it or "
        "choose another --out",
        target.string());
  }
  if (name != kSummary && records.at(name).at("command") != command_) {
    refuse("the results would replace {}, from the command {}; choose another --out", target.string(),
           records.at(name).at("command").dump());
  }
}

void OutputFolder::make_staging_folder() {
  std::error_code failure;
  for (fs::path level = folder_; level.has_relative_path() && !fs::exists(level, failure);
       level = level.parent_path()) {
    made_.push_back(level);
  }
  fs::create_directories(folder_, failure);
  const FolderLock turn(folder_);
  remove_what_killed_runs_left(folder_);
  std::string pattern = (folder_ / (staging_prefix() + "XXXXXX")).string();
  if (!failure && mkdtemp(pattern.data()) == nullptr) failure = {errno, std::generic_category()};
  if (failure) {
    remove_own_folders();
    refuse("cannot write to the folder {}: {}; choose another --out", folder_.string(), failure.message());
  }
  staging_ = pattern;
  staging_lock_ = std::make_unique<FolderLock>(staging_);
}

// A folder that holds results is not empty, so it stays.
void OutputFolder::remove_own_folders() noexcept {
  std::error_code ignored;
  if (!staging_.empty()) fs::remove_all(staging_, ignored);
  for (const fs::path& level : made_) rmdir(level.c_str());
}

fs::path OutputFolder::file(const std::string& name) {
  if (!stays_inside(name)) throw Error(fmt::format("the result '{}' would lie outside the folder", name));
  if (!std::ranges::contains(written_, name)) written_.push_back(name);
  fs::create_directories((staging_ / name).parent_path());
  return staging_ / name;
}

void OutputFolder::commit(Json summary) {
  // Two runs with one folder take turns, so that their files never mix.
  const FolderLock turn(folder_);
  const Json earlier = records_in(folder_);
  Json records = Json::object();
  for (const std::string& name : written_)
    records[name] = {{"command", command_}, {"fingerprint", fingerprint(staging_ / name)}};
  std::vector<std::string> stale;
  for (const auto& [name, record] : earlier.items()) {
    if (records.contains(name)) continue;
    if (record.at("command") == command_ && !is_input(folder_ / name)) {
      stale.push_back(name);
    } else {
      records[name] = record;
    }
  }

  const fs::path summary_file = file(kSummary);  // Before the list is taken, since it lists itself.
  summary["files"] = written_;
  summary[kRecords] = records;
  write_file(summary_file, as_lines(summary));

  // All that can fail for want of room or of a free name comes before the first change.
  for (const std::string& name : written_) check_free(name, earlier);
  for (const std::string& name : written_) fs::create_directories((folder_ / name).parent_path());
  for (const std::string& name : written_) fs::rename(staging_ / name, folder_ / name);
  for (const std::string& name : stale) remove_with_emptied_folders(folder_, name);
}

}  // namespace coexkit::io
