#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include <coexkit/io/read.hpp>
#include <coexkit/prepare.hpp>

#include "support/files.hpp"

namespace coexkit::test {

inline double number(const Record& record, const std::string& column) { return std::stod(record.at(column)); }

inline void expect_close(double found, const Record& record, const std::string& column, double tolerance) {
  EXPECT_NEAR(found, number(record, column), tolerance * std::abs(number(record, column)))
      << column << testing::PrintToString(record);
}

/// A test of real cohorts against the results of other programs.
class WithRealData : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_REAL_DATA(); }

  /// The rows of a table of results, or those with a value in a column.
  static std::vector<Record> expected(const std::string& name, const std::string& column = "",
                                      const std::string& value = "") {
    std::vector<Record> records = records_of(real_data("expected/" + name));
    std::erase_if(records, [&](const Record& record) { return !column.empty() && record.at(column) != value; });
    EXPECT_FALSE(records.empty()) << name;
    return records;
  }

  TextTable table(const std::string& name) { return io::read_table(cpu_, real_data(name)).data; }
  Expression read(const std::string& name) { return io::read_expression(cpu_, real_data(name)).data; }
  Expression seqc() { return read("neuroblastoma-seqc/expression.tsv.gz"); }

  PrepareOptions transcription_factors() {
    return {.genes = io::read_gene_list(cpu_, real_data("gene-sets/human-tfs-lambert2018.tsv")).data};
  }

  Context cpu_{{.device = Device::cpu}};
};

}  // namespace coexkit::test
