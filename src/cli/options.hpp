#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <coexkit/tally.hpp>

#include "io/names.hpp"

namespace coexkit::cli {

/// An amount of memory, written as 8G or 500MB.
struct Bytes {
  Index count = 0;
};

/// Words between commas, or from repeats of an option.
struct List {
  std::vector<std::string> items;
};

/// A setting's value as summary.json records it; nothing if it is not set.
using Setting = std::variant<std::monostate, bool, Index, std::uint64_t, double, std::string, std::filesystem::path,
                             std::vector<std::string>>;

// Each parse() throws InvalidArgument with what the text should have been.
void parse(std::string_view text, int& value);
void parse(std::string_view text, Index& value);
void parse(std::string_view text, std::uint64_t& value);
void parse(std::string_view text, double& value);
void parse(std::string_view text, Bytes& value);
void parse(std::string_view text, List& value);
inline void parse(std::string_view text, std::string& value) { value = text; }
inline void parse(std::string_view text, std::filesystem::path& value) { value = text; }

inline void parse(std::string_view text, std::vector<std::filesystem::path>& value) { value.emplace_back(text); }

std::size_t parse_choice(std::string_view text, std::span<const std::string_view> choices);

template <io::Named Enum>
void parse(std::string_view text, Enum& value) {
  value = static_cast<Enum>(parse_choice(text, io::kNames<Enum>));
}

template <class T>
void parse(std::string_view text, std::optional<T>& value) {
  if (std::is_arithmetic_v<T> && text == "none") return value.reset();
  parse(text, value.emplace());
}

template <class T>
Setting setting_of(const T& value) {
  if constexpr (io::Named<T>) {
    return std::string(io::name_of(value));
  } else if constexpr (std::same_as<T, Bytes>) {
    return value.count;
  } else if constexpr (std::same_as<T, List>) {
    return value.items;
  } else if constexpr (std::same_as<T, std::vector<std::filesystem::path>>) {
    return std::vector<std::string>(value.begin(), value.end());
  } else {
    return value;
  }
}

template <class T>
Setting setting_of(const std::optional<T>& value) {
  return value ? setting_of(*value) : Setting();
}

/// What an option is about.
enum class Scope : std::uint8_t {
  study,    ///< The input and the method, which all ranks and shards share.
  machine,  ///< Where and how one process works.
};

/// One option of a command, bound to the variable that it sets.
struct Option {
  std::string name;         ///< "--cutoff", or "input" for a positional argument.
  std::string placeholder;  ///< Empty for a flag.
  std::string help;
  std::function<void(std::string_view)> set{};
  std::function<Setting()> get{};
  bool required = false;
  Scope scope = Scope::study;
  std::vector<std::string> given{};

  [[nodiscard]] bool is_positional() const { return !name.starts_with('-'); }
  [[nodiscard]] bool is_flag() const { return placeholder.empty(); }
  [[nodiscard]] bool is_list() const { return std::holds_alternative<std::vector<std::string>>(get()); }
};

/// A command's options. They are declared once, for parsing, for help and for summary.json.
class Options {
 public:
  template <class T>
  Option& add(std::string name, std::string placeholder, T& target, std::string help) {
    Option& option = declare(std::move(name), std::move(placeholder), std::move(help));
    option.set = [&target](std::string_view text) { parse(text, target); };
    option.get = [&target] { return setting_of(target); };
    return option;
  }

  template <io::Named Enum>
  Option& choice(std::string name, Enum& target, std::string help) {
    return add(std::move(name), alternatives(io::kNames<Enum>), target, std::move(help));
  }

  template <io::Named Enum>
  Option& choice(std::string name, std::optional<Enum>& target, std::string help) {
    return add(std::move(name), alternatives(io::kNames<Enum>), target, std::move(help));
  }

  void flag(std::string name, bool& target, std::string help);

  /// Applies to the options declared from now on.
  void enter(Scope scope) { scope_ = scope; }

  /// @throws InvalidArgument if there is no such option, or the text does not suit it.
  void set(std::string_view name, const std::string& text);

  /// Of an option that has been declared.
  [[nodiscard]] bool is_given(std::string_view name) const;

  enum class Paths : std::uint8_t { as_typed, absolute };

  /// What was set, in order of declaration.
  [[nodiscard]] std::vector<Trait> given(Scope scope, Paths paths = Paths::as_typed) const;

  /// Every file or folder that an option names.
  [[nodiscard]] std::vector<std::filesystem::path> paths() const;

  [[nodiscard]] std::span<const Option> all() const { return all_; }

 private:
  Option& declare(std::string name, std::string placeholder, std::string help);
  static std::string alternatives(std::span<const std::string_view> choices);

  std::vector<Option> all_;
  Scope scope_ = Scope::study;
};

}  // namespace coexkit::cli
