#include "io/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include <coexkit/errors.hpp>

namespace coexkit::io {

OutputFile::OutputFile(std::filesystem::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "wbe"), std::fclose) {
  if (!file_) fail();
}

void OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) fail();
}

void OutputFile::sync() {
  if (std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0) fail();
}

void OutputFile::close() {
  if (std::fclose(file_.release()) != 0) fail();
}

void OutputFile::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw Error("cannot write " + path_.string() + ": " + cause);
}

void write_file(std::filesystem::path path, std::string_view text) {
  OutputFile file(std::move(path));
  file.write(text);
  file.close();
}

}  // namespace coexkit::io
