#include "cli/reference.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <ranges>
#include <vector>

#include "cli/parser.hpp"
#include "core/refuse.hpp"

namespace coexkit::cli {
namespace {

using boost::algorithm::replace_all_copy;

std::string usage_of(const Option& option) {
  if (option.is_positional()) return option.placeholder;
  return option.is_flag() ? option.name : option.name + " " + option.placeholder;
}

// They are bound to nothing, and their help is complete.
std::vector<Option> options_of(const CommandEntry& entry) {
  const std::unique_ptr<Command> command = entry.make();
  Options options;
  command->declare(options);
  std::vector<Option> found;
  for (const Option& option : options.all())
    found.push_back({option.name, option.placeholder, help_of(option) + (option.required ? " (required)" : "")});
  found.push_back({"--config", "FILE", std::string(kConfigHelp)});
  return found;
}

std::string manual_page(std::span<const CommandEntry> commands) {
  std::string page = fmt::format(R"(.TH COEXKIT 1 "" "coexkit {}"
.SH NAME
coexkit - find and test gene co-expression modules
.SH SYNOPSIS
.B coexkit
.I COMMAND
[OPTIONS]
.SH DESCRIPTION
Matrices have genes as rows and samples as columns. Defaults are in brackets.
The exit status is 0 when done, 2 for bad usage or input, and 1 for anything else.
.SH COMMANDS
)",
                                 version());
  for (const CommandEntry& command : commands) {
    page += fmt::format(".SS {}\n{}.\n", command.name, command.purpose);
    for (const Option& option : options_of(command))
      page += fmt::format(".TP\n.B {}\n\\&{}\n", usage_of(option), option.help);
  }
  return replace_all_copy(page, "-", "\\-");
}

std::string markdown_page(std::span<const CommandEntry> commands) {
  std::string page =
      "# Commands\n\n`coexkit reference markdown` writes this page. Defaults are in brackets. The exit status is 0 "
      "when done, 2 for bad\nusage or input, and 1 for anything else.\n";
  const auto cell = [](const std::string& text) { return replace_all_copy(text, "|", "\\|"); };
  for (const CommandEntry& command : commands) {
    page += fmt::format("\n## {}\n\n{}.\n\n| Option | Meaning |\n|---|---|\n", command.name, command.purpose);
    for (const Option& option : options_of(command))
      page += fmt::format("| `{}` | {} |\n", cell(usage_of(option)), cell(option.help));
  }
  return page;
}

// Where no words are offered, the shell completes file names.
std::string completion_script(std::span<const CommandEntry> commands) {
  std::string cases;
  for (const CommandEntry& command : commands) {
    std::string names = "--help";
    for (const Option& option : options_of(command)) {
      if (option.is_positional()) continue;
      names += " " + option.name;
      if (option.placeholder.contains('|')) {
        cases += fmt::format("    '{} {} '*) words='{}' ;;\n", command.name, option.name,
                             replace_all_copy(option.placeholder, "|", " "));
      }
    }
    cases += fmt::format("    '{} '*' -'*) words='{}' ;;\n", command.name, names);
  }
  return fmt::format(R"script(_coexkit() {{
  local words=
  case "${{COMP_WORDS[1]}} $3 $2" in
{}  esac
  ((COMP_CWORD > 1)) || words='{}'
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _coexkit coexkit
)script",
                     cases, fmt::join(commands | std::views::transform(&CommandEntry::name), " "));
}

}  // namespace

std::string reference(std::span<const CommandEntry> commands, std::string_view format) {
  if (format == "man") return manual_page(commands);
  if (format == "markdown") return markdown_page(commands);
  if (format == "bash") return completion_script(commands);
  refuse("coexkit reference takes man, markdown or bash");
}

}  // namespace coexkit::cli
