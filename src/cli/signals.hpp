#pragma once

#include <coexkit/context.hpp>

namespace coexkit::cli {

/// While it lives, Ctrl-C and SIGTERM cancel the context's work. A second signal kills.
class CancelOnSignal {
 public:
  explicit CancelOnSignal(Context& context);
  CancelOnSignal(const CancelOnSignal&) = delete;
  CancelOnSignal& operator=(const CancelOnSignal&) = delete;
  CancelOnSignal(CancelOnSignal&&) = delete;
  CancelOnSignal& operator=(CancelOnSignal&&) = delete;
  ~CancelOnSignal();
};

}  // namespace coexkit::cli
