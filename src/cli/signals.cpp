#include "cli/signals.hpp"

#include <atomic>
#include <csignal>

namespace coexkit::cli {
namespace {

std::atomic<Context*> running_context = nullptr;

void cancel_running_context(int /*signal*/) {
  if (Context* context = running_context) context->cancel();
}

}  // namespace

CancelOnSignal::CancelOnSignal(Context& context) {
  running_context = &context;
  struct sigaction action{};
  action.sa_handler = cancel_running_context;
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // Past a file size limit, a write then fails with an error that can be reported.
  (void)std::signal(SIGXFSZ, SIG_IGN);
  // A reader that stops early, such as head, must not end the run.
  (void)std::signal(SIGPIPE, SIG_IGN);
}

CancelOnSignal::~CancelOnSignal() { running_context = nullptr; }

}  // namespace coexkit::cli
