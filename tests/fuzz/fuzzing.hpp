#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/table.hpp"

namespace coexkit::fuzz {

/// Each program defines this.
void try_input(std::string_view bytes);

/// One thread, and so little memory that a small input can pass it.
const io::Allowance& allowance();

/// An input may be refused. Any other exception ends the program.
void or_refuse(const std::function<void()>& work);

/// Ends the program unless it holds.
void require(bool promise);

/// In memory of exactly its size, so that a read past its end is seen.
io::TextFile file_of(std::string_view bytes);

/// One input stands for several files, with form feeds between them.
std::vector<std::string> parts_of(std::string_view bytes, std::size_t count);

/// Writes files into an emptied folder of this process's own.
std::filesystem::path folder_of(const std::vector<std::string>& names, const std::vector<std::string>& contents);

}  // namespace coexkit::fuzz
