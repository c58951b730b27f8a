#pragma once

#include <string>
#include <vector>

#include <coexkit/study.hpp>

#include "cli/job.hpp"

// The tables of a module study, and what it says beyond its modules.
namespace coexkit::cli {

/// The files that write_study_tables() may write, after the given ones.
std::vector<std::string> with_study_tables(std::vector<std::string> others);

void write_study_tables(Job& job, const ExpressionView& input, const StudyResult& study, bool all_edges);

/// Adds the scores, the sweep, the groups and the gene sets to `account`.
void add_study_results(io::Json& account, const StudyResult& study);

/// Lines for the terminal, each after a line break.
std::string describe_study(const StudyResult& study);

}  // namespace coexkit::cli
