#include "prepare/sample_table.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/arithmetic.hpp"
#include "core/name_index.hpp"
#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "prepare/name_join.hpp"

namespace coexkit {
namespace {

Index count_joined(const RowsOfSamples& rows) {
  return std::ranges::count_if(rows, [](const auto& own) { return !own.empty(); });
}

// A column that needs no guess is worth more than one that joins as many samples with guesses.
Index merit_of(const TextTable& table, Index column, std::span<const std::string> samples) {
  return count_joined(join_names(table, column, samples, Leeway::spreadsheet)) +
         count_joined(join_names(table, column, samples, Leeway::patient));
}

Index key_column(const TextTable& table, std::span<const std::string> samples) {
  const Index width = std::ssize(table.columns);
  const Index usual = std::ranges::find(table.columns, "sample", lower_case) - table.columns.begin();
  if (usual < width && merit_of(table, usual, samples) > 0) return usual;
  Index best = usual < width ? usual : 0;
  Index most = 0;
  for (Index column = 0; column < width && most < 2 * std::ssize(samples); ++column) {
    if (const Index merit = merit_of(table, column, samples); merit > most) {
      best = column;
      most = merit;
    }
  }
  return best;
}

Leeway leeway_of(std::optional<NameMatch> match) {
  if (!match) return Leeway::spreadsheet;
  return match == NameMatch::loose ? Leeway::patient : Leeway::none;
}

// The most of the names that one column holds.
Index most_in_a_column(const TextTable& table, std::span<const std::string> names) {
  const NameIndex known(names);
  std::vector<Index> counts(table.columns.size() + 1);
  for (const std::vector<std::string>& row : table.rows) {
    for (std::size_t c = 0; c < std::min(row.size(), table.columns.size()); ++c)
      counts[c] += known.find(row[c]) ? 1 : 0;
  }
  return std::ranges::max(counts);
}

}  // namespace

void check_orientation(const ExpressionView& expression, const TextTable& table) {
  if (most_in_a_column(table, expression.samples) > 0) return;
  // Numbered genes can meet a column of numbers by chance, but then few of them do.
  const Index rows = most_in_a_column(table, expression.genes);
  if (2 * rows > std::ssize(expression.genes) ||
      (rows == std::ssize(table.rows) && expression.genes.size() < expression.samples.size())) {
    refuse(
        "{} names {} of the matrix's rows ({}) and none of its columns ({}); if rows are samples, give --transpose",
        table.name, rows, some_of(expression.genes), some_of(expression.samples));
  }
}

SampleTable::SampleTable(const TextTable& table, std::span<const std::string> samples)
    : table_(table), samples_(samples) {
  const auto is_ragged = [&](const auto& row) { return row.size() != table.columns.size(); };
  if (table.columns.empty() || std::ranges::any_of(table.rows, is_ragged))
    refuse("{} must have a cell per column in each row", table.name);
  key_ = key_column(table, samples);
  rows_ = join_names(table, key_, samples, leeway_of(table.match));
  if (!table.match) refuse_altered_names();
  if (count_joined(rows_) > 0) return;
  std::vector<std::string> keys;
  keys.reserve(table.rows.size());
  for (const auto& row : table.rows) keys.push_back(row[key_]);
  refuse(
      "none of the matrix's {} samples is in the {} rows of {}: the matrix has {}, and the nearest in column '{}' "
      "are {}",
      samples.size(), keys.size(), table.name, some_of(samples), table.columns[key_],
      nearest_to(samples.empty() ? "" : samples.front(), keys));
}

void SampleTable::refuse_altered_names() const {
  const RowsOfSamples loose = join_names(table_, key_, samples_, Leeway::patient);
  std::vector<std::string> ours;
  std::vector<std::string> theirs;
  for (Index sample = 0; sample < std::ssize(samples_); ++sample) {
    if (has(sample) || loose[sample].empty()) continue;
    ours.push_back(samples_[sample]);
    theirs.push_back(table_.rows[loose[sample].front()][key_]);
  }
  if (ours.empty()) return;
  refuse(
      "{} spells {} of the {} samples otherwise: the matrix has {} where it has {}. Give --match-names loose to "
      "join them, or --match-names exact to leave them out",
      table_.name, ours.size(), samples_.size(), some_of(ours), some_of(theirs));
}

std::vector<std::string> SampleTable::column(std::string_view heading) const {
  const Index place = table_.column(heading);
  std::vector<std::string> cells(samples_.size());
  for (std::size_t sample = 0; sample < samples_.size(); ++sample) {
    for (const Index row : rows_[sample]) {
      const std::string& cell = table_.rows[row][place];
      if (row != rows_[sample].front() && cell != cells[sample]) {
        refuse("{} has sample '{}' more than once, with {} '{}' and '{}'; keep one row", table_.name,
               samples_[sample], heading, cells[sample], cell);
      }
      cells[sample] = cell;
    }
  }
  return cells;
}

std::vector<double> SampleTable::numbers(std::string_view what, std::span<const double> of_rows) const {
  std::vector<double> values(samples_.size(), kNan);
  for (std::size_t sample = 0; sample < samples_.size(); ++sample) {
    for (const Index row : rows_[sample]) {
      const double first = values[sample] = of_rows[rows_[sample].front()];
      if (of_rows[row] == first || (std::isnan(of_rows[row]) && std::isnan(first))) continue;
      refuse("{} has sample '{}' more than once, with {} {} and {}; keep one row", table_.name, samples_[sample],
             what, first, of_rows[row]);
    }
  }
  return values;
}

std::vector<Outcome> SampleTable::outcomes(std::span<const Outcome> of_rows) const {
  std::vector<double> times;
  std::vector<double> events;
  for (const auto [time, event] : of_rows) {
    times.push_back(time);
    events.push_back(event ? 1 : 0);
  }
  events = numbers("the events", events);
  std::vector<Outcome> outcomes;
  for (const double time : numbers("the times", times)) outcomes.push_back({time, events[outcomes.size()] == 1});
  return outcomes;
}

std::vector<std::string> SampleTable::other_names() const {
  std::set<std::string> names;
  for (const auto& row : table_.rows) names.insert(row[key_]);
  names.erase("");
  for (const std::vector<Index>& own : rows_) {
    if (!own.empty()) names.erase(table_.rows[own.front()][key_]);
  }
  return {names.begin(), names.end()};
}

std::vector<std::string> SampleTable::respelt() const {
  std::vector<std::string> names;
  for (Index sample = 0; sample < std::ssize(samples_); ++sample) {
    const std::string& key = has(sample) ? table_.rows[rows_[sample].front()][key_] : samples_[sample];
    if (key != samples_[sample]) names.push_back(fmt::format("{} as {}", samples_[sample], key));
  }
  return names;
}

std::vector<std::string> SampleTable::warnings() const {
  std::vector<std::string> absent;
  for (Index sample = 0; sample < std::ssize(samples_); ++sample) {
    if (!has(sample)) absent.push_back(samples_[sample]);
  }
  std::vector<std::string> warnings;
  warn_of(warnings, absent, fmt::format("samples left out for not being in {}", table_.name));
  warn_of(warnings, respelt(), fmt::format("samples that {} spells otherwise", table_.name));
  return warnings;
}

std::vector<Index> name_order(std::span<const std::string> names) {
  std::vector<Index> order = all_indices(std::ssize(names));
  std::ranges::stable_sort(order, {}, [&](Index k) -> const std::string& { return names[k]; });
  return order;
}

}  // namespace coexkit
