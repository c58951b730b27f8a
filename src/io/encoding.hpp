#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace coexkit::io {

/// Text in UTF-8; none if the bytes are not valid in their encoding, which has its name from iconv.
std::optional<std::string> decoded(std::string_view bytes, const char* encoding);

bool is_utf8(std::string_view bytes);

/// At most this many bytes of UTF-8, cut between characters.
std::string_view start_of(std::string_view text, std::size_t most);

}  // namespace coexkit::io
