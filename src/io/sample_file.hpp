#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/matrix_layout.hpp"

// Files that each hold one sample, as STAR, HTSeq, Salmon, kallisto and RSEM write them.
namespace coexkit::io {

/// S1.htseq.counts.gz and S1_ReadsPerGene.out.tab are both S1.
std::string sample_name(const std::filesystem::path& file);

/// Its one sample is named after the file. None if the table is not such a file.
/// @throws InvalidArgument if it lacks a column that the options name.
std::optional<MatrixLayout> sample_file_layout(Table& table, const ReadOptions& options);

/// Did sample_file_layout() recognise this file?
bool is_of_known_program(const Source& source);

}  // namespace coexkit::io
