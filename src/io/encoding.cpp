#include "io/encoding.hpp"

#include <boost/nowide/utf/utf.hpp>
#include <iconv.h>

#include <cstdint>
#include <memory>

namespace coexkit::io {

std::optional<std::string> decoded(std::string_view bytes, const char* encoding) {
  // One byte of Windows-1252 can take three in UTF-8. Room that is never written costs no memory.
  constexpr std::size_t kMostGrowth = 3;
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return std::nullopt;
  const std::unique_ptr<void, decltype(&iconv_close)> converter(opened, iconv_close);
  auto* from = const_cast<char*>(bytes.data());
  std::size_t unread = bytes.size();
  std::string text;
  text.resize_and_overwrite(kMostGrowth * bytes.size(), [&](char* to, std::size_t size) {
    std::size_t room = size;
    iconv(converter.get(), &from, &unread, &to, &room);
    return size - room;
  });
  return unread == 0 ? std::optional(std::move(text)) : std::nullopt;
}

bool is_utf8(std::string_view bytes) {
  namespace utf = boost::nowide::utf;
  for (const char* next = bytes.begin(); next != bytes.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, bytes.end()))) return false;
  }
  return true;
}

std::string_view start_of(std::string_view text, std::size_t most) {
  while (most > 0 && most < text.size() && boost::nowide::utf::utf_traits<char>::is_trail(text[most])) --most;
  return text.substr(0, most);
}

}  // namespace coexkit::io
