#include <algorithm>

#include <coexkit/io/write_patients.hpp>

#include "io/contents.hpp"

namespace coexkit::io {
namespace {

using Path = std::filesystem::path;

// Writes the table of each of some parts, with the part's name in a first column.
template <class Parts, class NameOf, class TableOf>
void write_parts(Context& context, const Path& path, const std::string& heading, const Parts& parts,
                 const NameOf& name_of_part, const TableOf& table_of) {
  std::vector<Contents> tables;
  std::vector<Index> starts{0};
  for (std::size_t k = 0; k < parts.size(); ++k)
    starts.push_back(starts.back() + tables.emplace_back(table_of(k)).body.items);
  Contents whole = tables.at(0);
  whole.header.insert(whole.header.begin(), heading);
  whole.body.items = starts.back();
  whole.body.format = [&](Index item, Rows& out) {
    const Index k = std::ranges::upper_bound(starts, item) - starts.begin() - 1;
    out.lead_with(std::invoke(name_of_part, parts[k]));
    tables[k].body.format(item - starts[k], out);
  };
  write_table(context, path, whole);
}

template <class TableOf>
void write_views(Context& context, const Path& path, std::span<const View> views, const TableOf& table_of) {
  write_parts(context, path, "view", views, &View::name, table_of);
}

// A grouping has `count(grouping)` items, and `format(grouping, item, rows)` adds the rows of one.
template <class Count, class Format>
void write_groupings(Context& context, const Path& path, std::span<const SurvivalResult> groupings,
                     const std::vector<std::string>& header, const Count& count, const Format& format) {
  write_parts(
      context, path, "grouping", groupings, [](const SurvivalResult& own) { return own.groups.name; },
      [&](std::size_t k) {
        return Contents{header,
                        {count(groupings[k]), [&, k](Index item, Rows& out) { format(groupings[k], item, out); }}};
      });
}

Index count_levels(const SurvivalResult& grouping) { return std::ssize(grouping.curves); }

}  // namespace

void write_patients(Context& context, const Path& path, const StratifyResult& result) {
  std::vector<std::string> header{"sample", "group", "molecular_group"};
  for (const Partition& partition : result.partitions) {
    header.push_back("clinical_" + partition.name);
    header.push_back("imputed_" + partition.name);
  }
  const auto format = [&](Index i, Rows& out) {
    out.add(result.fused.patients[i], result.groups.labels[i]);
    out.add(result.molecular ? result.molecular->level_or(result.molecular->labels[i], "NA") : "NA");
    for (std::size_t k = 0; k < result.partitions.size(); ++k) {
      const Partition& partition = result.partitions[k];
      out.add(partition.level_or(partition.labels[i], "NA"), partition.level_or(result.imputed[k][i], "NA"));
    }
    out.finish();
  };
  write_table(context, path, header, {std::ssize(result.fused.patients), format});
}

void write_cuts(Context& context, const Path& path, const Cuts& cuts) {
  const auto format = [&](Index k, Rows& out) {
    const Cut& cut = cuts.tried[k];
    out.finish(cut.groups, cut.smallest, cut.molecular_r2, cut.clinical_r2, cut.silhouette, cut.nmi,
               k == cuts.chosen);
  };
  write_table(context, path, {"groups", "smallest", "molecular_r2", "clinical_r2", "silhouette", "nmi", "chosen"},
              {std::ssize(cuts.tried), format});
}

void write_left_out(Context& context, const Path& path, std::span<const LeftOut> patients) {
  const auto format = [&](Index i, Rows& out) { out.finish(patients[i].patient, patients[i].reason); };
  write_table(context, path, {"sample", "reason"}, {std::ssize(patients), format});
}

void write_modules(Context& context, const Path& path, std::span<const View> views, const FuseResult& fused) {
  write_views(context, path, views, [&](std::size_t k) {
    const auto format = [&, k](Index module, Rows& out) {
      for (const Index gene : fused.views[k].modules[module].genes)
        out.finish(module + 1, views[k].expression.genes[gene]);
    };
    return Contents{{"module", "gene"}, {std::ssize(fused.views.at(k).modules), format}};
  });
}

void write_eigengenes(Context& context, const Path& path, std::span<const View> views, const FuseResult& fused) {
  std::vector<std::string> header{"module", "size", "variance_explained"};
  header.append_range(fused.patients);
  write_views(context, path, views, [&](std::size_t k) {
    const auto format = [&, k](Index place, Rows& out) {
      const EigengeneModule& module = fused.views[k].modules[place];
      out.add(place + 1, std::ssize(module.genes), module.variance_explained);
      for (const double value : module.eigengene) out.add(value);
      out.finish();
    };
    return Contents{header, {std::ssize(fused.views.at(k).modules), format, std::ssize(header)}};
  });
}

void write_dropped(Context& context, const Path& path, std::span<const View> views, const FuseResult& fused) {
  write_views(context, path, views, [&](std::size_t k) {
    return dropped_table(fused.views.at(k).preparation, views[k].expression.genes);
  });
}

void write_differences(Context& context, const Path& path, std::span<const View> views,
                       std::span<const ViewFindings> findings) {
  write_views(context, path, views,
              [&](std::size_t k) { return differences_table(findings[k].differences, findings[k].genes); });
}

void write_enrichment(Context& context, const Path& path, std::span<const View> views,
                      std::span<const ViewFindings> findings) {
  const Enrichment none;
  write_views(context, path, views, [&](std::size_t k) {
    const std::optional<Enrichment>& own = findings[k].enrichment;
    return enrichment_table(own ? *own : none);
  });
}

void write_survival(Context& context, const Path& path, std::span<const SurvivalResult> groupings) {
  write_groupings(context, path, groupings, {"group", "patients", "events", "expected", "median"}, count_levels,
                  [](const SurvivalResult& own, Index g, Rows& out) {
                    const SurvivalCurve& curve = own.curves[g];
                    out.finish(own.groups.levels[g], curve.patients, curve.events, own.log_rank.expected[g],
                               curve.median);
                  });
}

void write_curves(Context& context, const Path& path, std::span<const SurvivalResult> groupings) {
  write_groupings(
      context, path, groupings,
      {"group", "time", "at_risk", "events", "censored", "survival", "std_err", "lower", "upper"}, count_levels,
      [](const SurvivalResult& own, Index g, Rows& out) {
        for (const auto& [time, at_risk, events, censored, alive, error, low, high] : own.curves[g].steps)
          out.finish(own.groups.levels[g], time, at_risk, events, censored, alive, error, low, high);
      });
}

void write_hazards(Context& context, const Path& path, std::span<const SurvivalResult> groupings) {
  write_groupings(
      context, path, groupings,
      {"term", "reference", "estimate", "coef", "se", "hazard_ratio", "lower", "upper", "p"},
      [](const SurvivalResult& own) { return std::ssize(own.cox.terms); },
      [](const SurvivalResult& own, Index k, Rows& out) {
        const auto& [name, estimate, coefficient, error, ratio, low, high, p] = own.cox.terms[k];
        out.finish(name, k + 1 < count_levels(own) ? own.reference : "NA", estimate, coefficient, error, ratio, low,
                   high, p);
      });
}

}  // namespace coexkit::io
