#pragma once

#include <string>

#include <coexkit/modules.hpp>

#include "cli/job.hpp"

// What summary.json and the terminal say of the modules of one matrix.
namespace coexkit::cli {

/// Adds the network, the chance check, the clusters and the modules to `account`.
void add_module_results(io::Json& account, const ExpressionView& input, const ModulesResult& result);

io::Json account_of(const RecodeSummary& summary);

/// Such as "RECODE kept 12 dimensions (class A)".
std::string describe(const RecodeSummary& summary);

/// A few lines for the terminal.
std::string describe_modules(const ModulesResult& result);

}  // namespace coexkit::cli
