#include "core/arithmetic.hpp"
#include "io/arrays.hpp"
#include "io/gct.hpp"
#include "io/gene_names.hpp"
#include "io/geo.hpp"
#include "io/parse.hpp"
#include "io/sample_file.hpp"
#include "io/sample_folder.hpp"
#include "prepare/rows.hpp"

namespace coexkit::io {
namespace {

Matrix<double> turned(const Matrix<double>& values, const Source& source, const Allowance& allowance) {
  allowance.require(source.path, source.bytes, 2 * std::ssize(values.values()), sizeof(double));
  return submatrix(allowance.workers, values.view().transposed(), all_indices(values.cols()),
                   all_indices(values.rows()));
}

// The rules for names that every format shares.
Loaded<Expression> with_checked_names(Expression matrix, Source source, const ReadOptions& options) {
  if (const auto repeat = first_repeat(matrix.samples)) {
    refuse("samples {} and {} of {} are both called {}; rename or remove one", repeat->first + 1,
           repeat->second + 1, source.path.string(), shown(matrix.samples[repeat->first]));
  }
  merge_repeats(matrix, options.repeats, source);
  warn_of_dates(matrix.genes, source);
  return {std::move(matrix), std::move(source)};
}

void refuse_measure(const Source& source, const ReadOptions& options) {
  if (options.measure) refuse("--measure is for files of one sample each, and {} is not one", source.path.string());
}

MatrixLayout layout_of(Table& table, const ReadOptions& options) {
  const bool is_framed = is_geo_series(table) || is_gct(table);
  if (!is_framed) {
    if (std::optional<MatrixLayout> layout = sample_file_layout(table, options)) return std::move(*layout);
  }
  refuse_measure(table.source(), options);
  if (!is_framed) return find_matrix_layout(table, whole_table(table), options);
  return find_matrix_layout(table, is_gct(table) ? gct_matrix(table) : geo_matrix(table), options);
}

}  // namespace

Loaded<Expression> parse_expression(Table& table, const ReadOptions& options, const Allowance& allowance) {
  Expression matrix = read_values(table, layout_of(table, options), options, allowance);
  if (options.transpose) {
    matrix.values = turned(matrix.values, table.source(), allowance);
    std::swap(matrix.genes, matrix.samples);
  }
  return with_checked_names(std::move(matrix), std::move(table.source()), options);
}

Loaded<Expression> parse_expression(TextFile file, const ReadOptions& options, const Allowance& allowance) {
  if (!is_npy(file.text)) file = as_text(std::move(file), allowance.largest_file());
  if (!is_npy(file.text) && !is_matrix_market(file.text)) {
    Table table(std::move(file), Spaces::separate, allowance);
    return parse_expression(table, options, allowance);
  }
  refuse_measure(file.source, options);
  Matrix<double> values = is_npy(file.text) ? parse_npy(file, allowance) : parse_matrix_market(file, allowance);
  if (options.transpose) values = turned(values, file.source, allowance);
  Expression matrix = name_array(std::move(values), file.source, options, allowance);
  return with_checked_names(std::move(matrix), std::move(file.source), options);
}

Loaded<Expression> read_expression_folder(const std::filesystem::path& folder, const ReadOptions& options,
                                          const Allowance& allowance) {
  if (const auto matrix = matrix_in_folder(folder))
    return parse_expression(read_bytes(*matrix, allowance.largest_file()), options, allowance);
  if (options.transpose) refuse("{} has a file per sample, so there is nothing to --transpose", folder.string());
  auto [matrix, source] = read_sample_folder(folder, options, allowance);
  return with_checked_names(std::move(matrix), std::move(source), options);
}

}  // namespace coexkit::io
