#include "cli/parser.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "core/refuse.hpp"
#include "core/wording.hpp"

namespace coexkit::cli {
namespace {

using Words = std::vector<std::string>;

void declare(CLI::App& app, const Option& option) {
  if (option.is_flag()) {
    app.add_flag(option.name)->description(option.help);
    return;
  }
  CLI::Option* declared = app.add_option(option.name)
                              ->description(help_of(option))
                              ->type_name(option.placeholder)
                              ->required(option.required);
  if (option.is_list()) declared->expected(1, -1)->allow_extra_args(option.is_positional());
}

// In order of declaration, wherever they were given, so that an option can override an earlier preset.
void set_options(const CLI::App& app, Options& options) {
  for (const Option& option : options.all()) {
    const CLI::Option& parsed = *app.get_option(option.name);
    if (option.is_flag()) {
      if (parsed.count() > 0 && parsed.as<bool>()) options.set(option.name, "");
      continue;
    }
    if (parsed.count() > 1 && !option.is_list()) {
      refuse("{} takes one value, and has {}", option.name, some_of(parsed.results()));
    }
    for (const std::string& text : parsed.results()) options.set(option.name, text);
  }
}

}  // namespace

std::string help_of(const Option& option) {
  const auto as_text = [&]<class T>(const T& value) {
    if constexpr (std::same_as<T, std::monostate> || std::same_as<T, bool> || std::same_as<T, Words>) {
      return std::string();
    } else if constexpr (std::same_as<T, std::filesystem::path>) {
      return value.string();
    } else {
      return fmt::to_string(value);
    }
  };
  const std::string text = std::visit(as_text, option.get());
  return text.empty() ? option.help : fmt::format("{} [{}]", option.help, text);
}

bool parse_arguments(const CommandEntry& command, Options& options, std::span<const std::string> arguments) {
  constexpr std::size_t kHelpColumn = 34;
  CLI::App app(std::string(command.purpose), fmt::format("coexkit {}", command.name));
  app.get_formatter()->column_width(kHelpColumn);
  for (const Option& option : options.all()) declare(app, option);
  app.set_config("--config", "", std::string(kConfigHelp))->type_name("FILE");
  app.allow_config_extras(CLI::config_extras_mode::error);
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    set_options(app, options);
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app.help());
    return false;
  } catch (const CLI::ParseError& error) {
    refuse("{}; see coexkit {} --help", error.what(), command.name);
  }
  return true;
}

}  // namespace coexkit::cli
