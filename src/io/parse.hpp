#pragma once

#include <coexkit/io/read.hpp>

#include "io/table.hpp"

// The readers of coexkit/io/read.hpp, on files that have been opened already. They need no Context.
namespace coexkit::io {

/// Of any file from read_bytes().
Loaded<Expression> parse_expression(TextFile file, const ReadOptions& options, const Allowance& allowance);
Loaded<Expression> parse_expression(Table& table, const ReadOptions& options, const Allowance& allowance);
Loaded<Expression> read_expression_folder(const std::filesystem::path& folder, const ReadOptions& options,
                                          const Allowance& allowance);

TextTable parse_table(Table& table, const Allowance& allowance);
std::vector<std::string> parse_gene_list(Table& table);
std::vector<GeneSet> parse_gene_sets(Table& table);
Interactions parse_interactions(Table& table, const InteractionOptions& options);

std::vector<Probe> probes_in(TextTable table);
GeneGroups gene_groups_in(const TextTable& table, std::string_view column);

FileKind likely_kind(const Table& table);

}  // namespace coexkit::io
