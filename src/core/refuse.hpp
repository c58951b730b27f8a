#pragma once

#include <fmt/core.h>

#include <string_view>
#include <type_traits>
#include <utility>

#include <coexkit/errors.hpp>
#include <coexkit/storage.hpp>

namespace coexkit {

/// Throws InvalidArgument with a formatted message.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InvalidArgument(fmt::format(message, std::forward<Args>(args)...));
}

/// Refuses an option that is outside [least, most], or NaN.
template <class T>
void check_range(std::string_view option, T value, std::type_identity_t<T> least, std::type_identity_t<T> most) {
  const bool is_within = value >= least && value <= most;
  if (!is_within) refuse("{} is {}; it must be from {} to {}", option, value, least, most);
}

/// Refuses a count that is too small.
inline void check_at_least(std::string_view option, Index value, Index least) {
  if (value < least) refuse("{} is {}; it must be at least {}", option, value, least);
}

}  // namespace coexkit
