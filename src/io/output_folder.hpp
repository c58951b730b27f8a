#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace coexkit::io {

using Json = nlohmann::ordered_json;

/// Indented. Bytes that are not UTF-8, as a path may have, are replaced.
std::string as_lines(const Json& json);

class FolderLock;

/// A folder of results that changes only when a run has succeeded.
///
/// Files are written to a hidden folder inside it, and renamed together. `summary.json` records each file that
/// coexkit wrote there. One that it does not list, or that has changed since, is never replaced or removed.
class OutputFolder {
 public:
  /// Checks, before any work is done, that the results can be stored.
  /// @param names  The files that the command may write, as far as they are known beforehand.
  /// @throws InvalidArgument if the folder is unwritable, or a name is taken by an input, by someone's own file
  ///         or by another command's result.
  OutputFolder(std::filesystem::path folder, std::string command, std::vector<std::string> names,
               std::vector<std::filesystem::path> inputs);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  OutputFolder(OutputFolder&&) = delete;
  OutputFolder& operator=(OutputFolder&&) = delete;
  ~OutputFolder();

  /// Where to write a file. Its name need not be among those given, and may be like `figures/tree.svg`.
  [[nodiscard]] std::filesystem::path file(const std::string& name);

  /// Adds the list of files to the summary, and puts them all in place. It removes the stale files of earlier
  /// runs of the command.
  /// @throws InvalidArgument, having changed nothing, if a name is taken as above.
  void commit(Json summary);

 private:
  [[nodiscard]] bool is_input(const std::filesystem::path& path) const;
  void check_free(const std::string& name, const Json& records) const;
  void make_staging_folder();
  void remove_own_folders() noexcept;

  std::filesystem::path folder_;
  std::string command_;
  std::vector<std::filesystem::path> inputs_;
  std::vector<std::string> written_;
  std::vector<std::filesystem::path> made_;  // Deepest first.
  std::filesystem::path staging_;
  std::unique_ptr<FolderLock> staging_lock_;  // Shows other runs that this one is alive.
};

}  // namespace coexkit::io
#pragma GCC visibility pop
