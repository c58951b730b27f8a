#include "cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/refuse.hpp"
#include "core/wording.hpp"
#include "io/cells.hpp"

namespace coexkit::cli {
namespace {

// Gives what follows the number, or nothing if there is no number.
template <class T>
std::optional<std::string_view> parse_start(std::string_view text, T& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc()) return std::nullopt;
  return text.substr(end - text.data());
}

template <class T>
void parse_whole_number(std::string_view text, T& value) {
  if (parse_start(text, value) == "") return;
  refuse("a whole number{} up to {}", std::is_signed_v<T> ? "" : " from 0", std::numeric_limits<T>::max());
}

}  // namespace

void parse(std::string_view text, int& value) { parse_whole_number(text, value); }
void parse(std::string_view text, Index& value) { parse_whole_number(text, value); }
void parse(std::string_view text, std::uint64_t& value) { parse_whole_number(text, value); }

void parse(std::string_view text, double& value) {
  if (parse_start(text, value) != "" || !std::isfinite(value)) refuse("a number, such as 0.7");
}

// Units are binary however they are spelled, as in Slurm.
void parse(std::string_view text, Bytes& value) {
  double amount = 0;
  std::string unit = lower_case(parse_start(text, amount).value_or("?"));
  std::erase(unit, ' ');
  int shift = 0;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const double bytes = std::ldexp(amount, std::exchange(shift, shift + 10));
    if ((unit == prefix || unit == prefix + "b" || unit == prefix + "ib") && bytes >= 1 && bytes < 0x1p62) {
      value.count = static_cast<Index>(bytes);
      return;
    }
  }
  refuse("a size, such as 500M or 16G");
}

void parse(std::string_view text, List& value) { value.items.append_range(io::split_cells(text, ',')); }

std::size_t parse_choice(std::string_view text, std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, lower_case(text));
  if (found == choices.end()) refuse("one of {}", fmt::join(choices, ", "));
  return found - choices.begin();
}

Option& Options::declare(std::string name, std::string placeholder, std::string help) {
  Option& option = all_.emplace_back(std::move(name), std::move(placeholder), std::move(help));
  option.required = option.is_positional();
  option.scope = scope_;
  return option;
}

void Options::flag(std::string name, bool& target, std::string help) {
  Option& option = declare(std::move(name), "", std::move(help));
  option.set = [&target](std::string_view /*text*/) { target = true; };
  option.get = [&target] { return Setting(target); };
}

void Options::set(std::string_view name, const std::string& text) {
  const auto option = std::ranges::find(all_, name, &Option::name);
  if (option == all_.end()) refuse("there is no option {}", name);
  try {
    option->set(text);
  } catch (const InvalidArgument& expected) {
    refuse("{} is '{}'; it must be {}", name, text, expected.what());
  }
  option->given.push_back(text);
}

bool Options::is_given(std::string_view name) const {
  return !std::ranges::find(all_, name, &Option::name)->given.empty();
}

std::vector<Trait> Options::given(Scope scope, Paths paths) const {
  std::vector<Trait> traits;
  for (const Option& option : all_) {
    const bool resolves = paths == Paths::absolute && std::holds_alternative<std::filesystem::path>(option.get());
    for (const std::string& text : option.given) {
      if (option.scope == scope)
        traits.push_back({option.name, resolves ? std::filesystem::absolute(text).string() : text});
    }
  }
  return traits;
}

std::vector<std::filesystem::path> Options::paths() const {
  std::vector<std::filesystem::path> paths;
  for (const Option& option : all_) {
    const Setting setting = option.get();
    if (const auto* path = std::get_if<std::filesystem::path>(&setting)) paths.push_back(*path);
    // A list that is positional holds files.
    const auto* list = std::get_if<std::vector<std::string>>(&setting);
    if (list != nullptr && option.is_positional()) paths.append_range(*list);
  }
  return paths;
}

std::string Options::alternatives(std::span<const std::string_view> choices) {
  return fmt::to_string(fmt::join(choices, "|"));
}

}  // namespace coexkit::cli
