#include "os/interrupts.h"

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace willrun {
namespace {

struct Interrupt {
  int number = 0;
  struct sigaction usual {};
};

std::array<Interrupt, 3> interrupts{{{SIGINT}, {SIGTERM}, {SIGHUP}}};
std::mutex deferrals_mutex;
int deferrals = 0;
std::atomic<int> deferred_signal = 0;

}  // namespace

DeferredInterrupts::DeferredInterrupts() {
  const std::lock_guard lock(deferrals_mutex);
  if (deferrals++ > 0) return;
  struct sigaction defer {};
  defer.sa_handler = [](int number) { deferred_signal = number; };
  defer.sa_flags = SA_RESTART;
  for (auto& [number, usual] : interrupts) {
    sigaction(number, nullptr, &usual);
    // As under nohup.
    if (usual.sa_handler != SIG_IGN) sigaction(number, &defer, nullptr);
  }
}

DeferredInterrupts::~DeferredInterrupts() {
  const std::lock_guard lock(deferrals_mutex);
  if (--deferrals > 0) return;
  for (const auto& [number, usual] : interrupts) sigaction(number, &usual, nullptr);
  if (const int number = deferred_signal.exchange(0)) std::raise(number);
}

bool is_interrupted() { return deferred_signal != 0; }

}  // namespace willrun
