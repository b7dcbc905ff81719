#include "os/program.h"

#include <unistd.h>

#include <csignal>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace willrun {

void prepare_program() {
#ifdef __GLIBC__
  // glibc would otherwise grow each thread's heap a page at a time, with a system call for each.
  constexpr int heap_step = 64 << 20;
  mallopt(M_TOP_PAD, heap_step);
#endif
  // A closed pipe then fails the write, and the exit status still says what was found.
  std::signal(SIGPIPE, SIG_IGN);
  // So does a limit on file size, which would otherwise end us before a half-written file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

}  // namespace willrun
