#pragma once

#include <fmt/core.h>

#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>

namespace coexkit::report {

/// Text as HTML and XML content or a quoted attribute. Bytes that are not UTF-8 are read as Latin-1, and control
/// characters, which XML forbids, become spaces.
std::string escaped(std::string_view text);

/// HTML, SVG or GraphML. Only a literal pattern can add tags: every string that it takes is escaped, so that no
/// name from a user's file can become markup.
class Markup {
  static std::string safe(std::string_view text) { return escaped(text); }
  static std::string_view safe(const Markup& markup) { return markup.text_; }
  template <class Number>
    requires std::is_arithmetic_v<Number>
  static Number safe(Number number) {
    return number;
  }

 public:
  template <class... Args>
  using Pattern = fmt::format_string<decltype(safe(std::declval<const Args&>()))...>;

  template <class... Args>
  Markup& add(Pattern<Args...> pattern, const Args&... args) {
    fmt::format_to(std::back_inserter(text_), pattern, safe(args)...);
    return *this;
  }

  /// For text that holds nothing of the user's, such as a style sheet or digits.
  Markup& add_verbatim(std::string_view text) {
    text_ += text;
    return *this;
  }

  Markup& operator+=(const Markup& more) { return add_verbatim(more.text_); }

  [[nodiscard]] const std::string& text() const& { return text_; }
  [[nodiscard]] std::string text() && { return std::move(text_); }

 private:
  std::string text_;
};

template <class... Args>
Markup markup(Markup::Pattern<Args...> pattern, const Args&... args) {
  Markup result;
  result.add<Args...>(pattern, args...);
  return result;
}

}  // namespace coexkit::report
