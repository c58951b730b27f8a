#include "prepare/grouping.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/lists.hpp"
#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "formulas/random.hpp"
#include "prepare/levels.hpp"
#include "prepare/sample_table.hpp"
#include "stats/groups.hpp"

namespace coexkit {
namespace {

using Cells = std::vector<std::string>;

std::vector<Index> numbered_by_name(const Cells& cells) {
  const Cells levels = levels_in(cells);
  std::vector<Index> numbers;
  for (const std::string& cell : cells) numbers.push_back(std::ranges::lower_bound(levels, cell) - levels.begin());
  return numbers;
}

// Narrows the samples, in name order, one rule at a time.
class Selection {
 public:
  Selection(std::span<const std::string> names, const TextTable& clinical)
      : names_(names), table_(clinical, names), kept_(name_order(names)), warnings_(table_.warnings()) {
    std::erase_if(kept_, [&](Index sample) { return !table_.has(sample); });
  }

  [[nodiscard]] Cells cells(const std::string& column) const { return picked(table_.column(column), kept_); }

  void keep_values(const std::string& column, const Cells& wanted) {
    check_values(column, wanted);
    const Cells all = table_.column(column);
    std::erase_if(kept_, [&](Index sample) { return !std::ranges::contains(wanted, all[sample]); });
  }

  void keep_subset(std::span<const Condition> conditions) {
    std::map<std::string, Cells> by_column;
    for (const auto& [column, value] : conditions) by_column[column].push_back(value);
    for (const auto& [column, values] : by_column) keep_values(column, values);
  }

  void drop_missing(const std::string& column) {
    const Cells all = table_.column(column);
    drop(fmt::format("having no {}", column), [&](Index sample) { return all[sample].empty(); });
    if (kept_.empty()) refuse("column '{}' of {} is empty for all the samples", column, table_.name());
  }

  void keep_pairs(const std::string& column, const std::string& group) {
    const Cells pairs = table_.column(column);
    const Cells groups = table_.column(group);
    std::map<std::string, std::set<std::string>> members;
    for (const Index sample : kept_) {
      if (members[pairs[sample]].insert(groups[sample]).second) continue;
      refuse("--pairs needs one sample of each group per {}, but '{}' has more than one of '{}'; use --strata",
             column, pairs[sample], groups[sample]);
    }
    drop("having no partner", [&](Index sample) { return members[pairs[sample]].size() < 2; });
    if (kept_.empty()) refuse("no value of {} is shared by a sample of each group, so there are no pairs", column);
  }

  /// Draws up to `most` samples for each value of a column.
  void draw_samples(const std::string& column, Index most, std::uint64_t seed) {
    const Cells all = table_.column(column);
    std::map<std::string, Index> drawn;
    keep_drawn(seed, [&](Index sample) { return ++drawn[all[sample]] <= most; });
  }

  /// Draws up to `most` values of a column, with all their samples.
  void draw_values(const std::string& column, Index most, std::uint64_t seed) {
    const Cells all = table_.column(column);
    std::set<std::string> drawn;
    keep_drawn(seed, [&](Index sample) {
      if (std::ssize(drawn) < most) drawn.insert(all[sample]);
      return drawn.contains(all[sample]);
    });
  }

  [[nodiscard]] Grouping result() const {
    return {.samples = kept_, .design = {}, .levels = {}, .warnings = warnings_};
  }

 private:
  void check_values(const std::string& column, const Cells& wanted) const {
    const Cells levels = levels_in(cells(column));
    for (const std::string& value : wanted) {
      if (!std::ranges::binary_search(levels, value)) {
        refuse("none of the {} samples has {} '{}'; of the {} values there, the nearest are {}", kept_.size(),
               column, value, levels.size(), nearest_to(value, levels));
      }
      // Whoever names two spellings, such as AA and aa, means case to matter.
      const auto is_twin = [&](const std::string& other) {
        return other != value && lower_case(other) == lower_case(value);
      };
      const auto twin = std::ranges::find_if(levels, is_twin);
      if (twin != levels.end() && std::ranges::none_of(wanted, is_twin)) {
        refuse("column '{}' of {} has both '{}' and '{}'; spell them alike, or tell them apart by more than case",
               column, table_.name(), value, *twin);
      }
    }
  }

  template <class Test>
  void drop(std::string_view reason, const Test& test) {
    Cells dropped;
    for (const Index sample : kept_) {
      if (test(sample)) dropped.push_back(names_[sample]);
    }
    warn_of(warnings_, dropped, fmt::format("samples left out for {}", reason));
    std::erase_if(kept_, test);
  }

  template <class Accept>
  void keep_drawn(std::uint64_t seed, const Accept& accept) {
    std::vector<Index> order = kept_;
    formulas::Random(seed, formulas::Stream::subsample, 0).shuffle(order.data(), std::ssize(order));
    std::vector<bool> accepted(names_.size());
    for (const Index sample : order) accepted[sample] = accept(sample);
    std::erase_if(kept_, [&](Index sample) { return !accepted[sample]; });
  }

  std::span<const std::string> names_;
  SampleTable table_;
  std::vector<Index> kept_;
  Cells warnings_;
};

void check(const Contrast& contrast) {
  if (contrast.levels.size() == 1 || levels_in(contrast.levels).size() != contrast.levels.size()) {
    refuse("--contrast has {}; it must name two different groups, as A,B", some_of(contrast.levels));
  }
  if (contrast.strata && contrast.pairs)
    refuse("--pairs already keeps labels within each pair; leave out --strata");
  if (contrast.max_samples) check_at_least("--max-samples", *contrast.max_samples, 2);
}

// A user who names no levels cannot show that case matters.
Cells all_levels(const Cells& cells, const std::string& column) {
  Cells levels = levels_in(cells);
  std::map<std::string, std::string> spellings;
  for (const std::string& level : levels) {
    const auto [known, is_new] = spellings.emplace(lower_case(level), level);
    if (!is_new)
      refuse("column '{}' has both '{}' and '{}'; spell them alike, or name them in --contrast", column,
             known->second, level);
  }
  return levels;
}

}  // namespace

Grouping group_samples(std::span<const std::string> names, const TextTable& clinical, const Contrast& contrast) {
  check(contrast);
  Selection selection(names, clinical);
  selection.keep_subset(contrast.subset);
  selection.drop_missing(contrast.group);
  const Cells levels =
      contrast.levels.empty() ? all_levels(selection.cells(contrast.group), contrast.group) : contrast.levels;
  if (levels.size() < 2 || std::ssize(levels) > kMostComparedGroups) {
    refuse("column '{}' has {} different values ({}); from 2 to {} groups can be compared", contrast.group,
           levels.size(), some_of(levels), kMostComparedGroups);
  }
  selection.keep_values(contrast.group, levels);

  const std::optional<std::string>& strata = contrast.pairs ? contrast.pairs : contrast.strata;
  if (strata) selection.drop_missing(*strata);
  if (contrast.pairs) selection.keep_pairs(*contrast.pairs, contrast.group);
  if (contrast.max_samples && contrast.pairs) {
    selection.draw_values(*contrast.pairs, *contrast.max_samples, contrast.seed);
  } else if (contrast.max_samples) {
    selection.draw_samples(contrast.group, *contrast.max_samples, contrast.seed);
  }

  Grouping grouping = selection.result();
  grouping.levels = levels;
  for (const std::string& cell : selection.cells(contrast.group)) {
    grouping.design.labels.push_back(static_cast<Label>(std::ranges::find(levels, cell) - levels.begin()));
  }
  if (strata) grouping.design.strata = numbered_by_name(selection.cells(*strata));
  grouping.design.paired = contrast.pairs.has_value();
  return grouping;
}

std::vector<Index> samples_in_subset(std::span<const std::string> names, const TextTable& table,
                                     std::span<const Condition> subset) {
  Selection selection(names, table);
  selection.keep_subset(subset);
  return selection.result().samples;
}

std::vector<Index> folds_from(const TextTable& table, std::span<const std::string> samples) {
  const Cells folds = SampleTable(table, samples).column("fold");
  Cells without;
  for (std::size_t sample = 0; sample < samples.size(); ++sample) {
    if (folds[sample].empty()) without.push_back(samples[sample]);
  }
  if (!without.empty()) {
    refuse("{} gives no fold for {} of the {} samples: {}", table.name, without.size(), samples.size(),
           some_of(without));
  }
  const auto is_number = [](const std::string& fold) {
    return fold.find_first_not_of("0123456789.e+E") == std::string::npos;
  };
  if (const auto word = std::ranges::find_if_not(folds, is_number);
      word != folds.end() && std::ranges::any_of(folds, is_number))
    refuse("{} has the fold '{}' among folds that are numbers; correct it", table.name, *word);
  return numbered_by_name(folds);
}

}  // namespace coexkit
