#include "stratify/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/lists.hpp"
#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "prepare/grouping.hpp"
#include "prepare/measurements.hpp"
#include "prepare/sample_table.hpp"

namespace coexkit {
namespace {

constexpr Index kFewestPatients = 15;

// Narrows the first view's patients, and keeps the first reason for which each is left out.
class Roll {
 public:
  explicit Roll(const View& first)
      : first_(first.name), names_(first.expression.samples), kept_(name_order(names_)) {}

  /// Gives each patient's row, or -1.
  std::vector<Index> join(const TextTable& table) {
    const SampleTable joined(table, names_);
    std::vector<Index> rows;
    for (Index patient = 0; patient < std::ssize(names_); ++patient)
      rows.push_back(joined.row_of(patient).value_or(-1));
    drop("not in " + table.name, [&](Index patient) { return !joined.has(patient); });
    for (const std::string& name : joined.other_names()) reasons_.emplace(name, "not in " + first_);
    warn_of(warnings_, joined.respelt(), fmt::format("patients that {} spells otherwise", table.name));
    return rows;
  }

  void keep_subset(const TextTable& table, std::span<const Condition> subset) {
    std::vector<Index> wanted = samples_in_subset(names_, table, subset);
    std::ranges::sort(wanted);
    drop("not in the subset", [&](Index patient) { return !std::ranges::binary_search(wanted, patient); });
    warnings_.emplace_back("if this subset was picked for its survival, survival tests within it are biased");
  }

  [[nodiscard]] Roster roster(std::span<const std::vector<Index>> columns) const {
    Roster roster{picked(names_, kept_), {}, {}, warnings_};
    for (const std::vector<Index>& own : columns) roster.columns.push_back(picked(own, kept_));
    std::map<std::string, std::vector<std::string>> by_reason;
    for (const auto& [patient, reason] : reasons_) {
      roster.left_out.push_back({patient, reason});
      by_reason[reason].push_back(patient);
    }
    for (const auto& [reason, patients] : by_reason)
      warn_of(roster.warnings, patients, "patients left out as " + reason);
    return roster;
  }

 private:
  template <class Test>
  void drop(const std::string& reason, const Test& test) {
    for (const Index patient : kept_) {
      if (test(patient)) reasons_.emplace(names_[patient], reason);
    }
    std::erase_if(kept_, test);
  }

  std::string first_;
  std::span<const std::string> names_;
  std::vector<Index> kept_;
  std::map<std::string, std::string> reasons_;
  std::vector<std::string> warnings_;
};

TextTable samples_of(const View& view) {
  check_names(view.expression);
  TextTable table{view.name, {"sample"}, {}, view.match};
  for (const std::string& sample : view.expression.samples) table.rows.push_back({sample});
  return table;
}

}  // namespace

Roster Roster::only(std::span<const Index> places) const {
  Roster fewer{picked(patients, places), {}};
  for (const std::vector<Index>& own : columns) fewer.columns.push_back(picked(own, places));
  return fewer;
}

Roster join_patients(std::span<const View> views, const Clinical& clinical) {
  if (views.empty()) refuse("there is no view; give at least one matrix");
  for (const View& view : views) {
    if (std::ranges::count(views, view.name, &View::name) > 1)
      refuse("two views are named '{}'; messages and results tell views apart by name", view.name);
    if (clinical.table) check_orientation(view.expression, *clinical.table);
  }
  Roll roll(views.front());
  std::vector<std::vector<Index>> columns;
  for (const View& view : views) columns.push_back(roll.join(samples_of(view)));
  if (clinical.table) roll.join(*clinical.table);
  if (!clinical.subset.empty()) {
    const std::optional<TextTable>& table = clinical.subset_table ? clinical.subset_table : clinical.table;
    if (!table) refuse("--subset needs a table; give --clinical or --subset-from");
    roll.keep_subset(*table, clinical.subset);
  }
  Roster roster = roll.roster(columns);
  if (roster.size() < kFewestPatients) {
    refuse("only {} patients are in every input, and at least {} must be{}{}", roster.size(), kFewestPatients,
           roster.warnings.empty() ? "" : "; ", fmt::join(roster.warnings, "; "));
  }
  return roster;
}

}  // namespace coexkit
