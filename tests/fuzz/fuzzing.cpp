#include "fuzz/fuzzing.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <ranges>

namespace coexkit::fuzz {

namespace fs = std::filesystem;

const io::Allowance& allowance() {
  static const Workers workers(1);
  static const io::Allowance small{workers, Index{4} << 20};
  return small;
}

void or_refuse(const std::function<void()>& work) {
  try {
    work();
  } catch (const InvalidArgument&) {
    return;
  } catch (const OutOfMemory&) {
    return;
  }
}

void require(bool promise) {
  if (!promise) std::abort();
}

io::TextFile file_of(std::string_view bytes) {
  Storage storage(std::ssize(bytes));
  auto* start = static_cast<char*>(storage.data());
  std::ranges::copy(bytes, start);
  return {std::move(storage), {start, bytes.size()}, {"input", std::ssize(bytes), "", {}}};
}

std::vector<std::string> parts_of(std::string_view bytes, std::size_t count) {
  auto parts = bytes | std::views::split('\f') | std::ranges::to<std::vector<std::string>>();
  parts.resize(count);
  return parts;
}

fs::path folder_of(const std::vector<std::string>& names, const std::vector<std::string>& contents) {
  const fs::path folder = fs::temp_directory_path() / fmt::format("coexkit-fuzz-{}", getpid());
  fs::remove_all(folder);
  fs::create_directory(folder);
  for (const auto& [name, bytes] : std::views::zip(names, contents)) {
    if (!bytes.empty()) std::ofstream(folder / name, std::ios::binary) << bytes;
  }
  return folder;
}

}  // namespace coexkit::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size > 0) coexkit::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
