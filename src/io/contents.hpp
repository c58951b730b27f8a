#pragma once

#include <span>
#include <string>
#include <vector>

#include <coexkit/differential.hpp>
#include <coexkit/io/write.hpp>

#include "io/table_writer.hpp"

// Tables that stand alone, and also as one view's part of a larger table. Each refers to its arguments.
namespace coexkit::io {

/// Some names, for one cell.
std::string comma_separated(Names names, std::span<const Index> places);

Contents dropped_table(const Preparation& preparation, Names genes);
Contents differences_table(std::span<const GroupDifferences> groups, Names genes);
Contents enrichment_table(const Enrichment& enrichment);

}  // namespace coexkit::io
