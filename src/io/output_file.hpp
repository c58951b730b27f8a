#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#pragma GCC visibility push(default)
namespace coexkit::io {

/// A file being written. Every failure, a full disk included, throws Error with the file and the cause.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);

  void write(std::string_view text);

  /// Waits until the disk has the text, so that it outlasts a crash of the machine.
  void sync();

  /// The text is whole only once this has returned.
  void close();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// The same, for a file whose text is at hand.
void write_file(std::filesystem::path path, std::string_view text);

}  // namespace coexkit::io
#pragma GCC visibility pop
