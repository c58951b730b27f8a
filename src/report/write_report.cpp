#include <coexkit/io/report.hpp>

#include "io/output_file.hpp"

namespace coexkit::io {

void write_report(const std::filesystem::path& folder, const Report& report) {
  for (const auto& [name, bytes] : report.files) {
    std::error_code shown_by_opening;
    std::filesystem::create_directories((folder / name).parent_path(), shown_by_opening);
    write_file(folder / name, bytes);
  }
}

}  // namespace coexkit::io
