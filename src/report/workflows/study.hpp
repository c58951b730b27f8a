#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/draw/legend.hpp"
#include "report/page.hpp"

// The parts of the report of a module study.
namespace coexkit::report {

/// In a chart with a row for each.
inline constexpr Index kMostChartedUnits = 30;

/// "Module" or "Cluster".
inline const char* heading_of(Unit unit) { return unit == Unit::module ? "Module" : "Cluster"; }

/// "Module 3", or "No module" for 0.
std::string unit_name(Unit unit, Index number);

/// Adds how the modules were found to the methods.
void describe_modules(Page& page, const ModulesResult& found, const ModulesOptions& method, int steps);

/// A study, with the names that it refers to.
struct ShownStudy {
  /// Units up to this number have a colour and a shape of their own. The others are all dark grey.
  static constexpr Index kLastMarkedUnit = 2 * kPaletteSize;

  const StudyResult& result;
  const StudyOptions& method;
  std::vector<std::string> genes;    ///< The analysed ones.
  std::vector<std::string> samples;  ///< Of the input.

  /// "module" or "cluster".
  [[nodiscard]] std::string_view noun() const;
  [[nodiscard]] std::string name(Index number) const { return unit_name(result.unit, number); }
  [[nodiscard]] std::string name_at(Index place) const { return name(result.units[place].number); }
  /// "module 3 (around MYCN, NCL and TERT)".
  [[nodiscard]] std::string name_with_hubs(const UnitSummary& unit) const;
  /// A sentence on the top gene set of the unit at this place, after a space; or nothing.
  [[nodiscard]] std::string note_on_genes(Index place) const;
  [[nodiscard]] static Marker marker(Index number, double radius = 4);
  [[nodiscard]] std::string legend_name(Index number) const;
  /// The places in `result.units` of all but unit 0.
  [[nodiscard]] std::vector<Index> real_units() const;
};

void add_gene_figures(Page& page, const ShownStudy& study);
void add_setting_figures(Page& page, const ShownStudy& study);
/// There must be a unit other than 0.
void add_level_section(Page& page, const ShownStudy& study, const GroupStudy& groups);
void add_separation_section(Page& page, const ShownStudy& study, const GroupStudy& groups);
/// @param places  Of units that have a separation, best first.
void add_sample_networks(Page& page, const ShownStudy& study, const GroupStudy& groups,
                         std::span<const Index> places);

}  // namespace coexkit::report
