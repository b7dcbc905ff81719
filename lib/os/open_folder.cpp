#include "os/open_folder.h"

#include <fcntl.h>

#if __has_include(<linux/openat2.h>)
#include <linux/openat2.h>
#include <sys/syscall.h>
#endif

#include <atomic>
#include <cerrno>
#include <string>

#include "base/text.h"

namespace willrun {

Descriptor open_folder_beneath(const Descriptor& root, std::string_view path) {
  constexpr int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
  if (path.empty()) return Descriptor(openat(root.number(), ".", flags));
#if defined(SYS_openat2) && defined(RESOLVE_BENEATH)
  // One call for the whole path, from Linux 5.6 and outside some sandboxes.
  static std::atomic<bool> has_call = true;
  if (has_call) {
    open_how how{.flags = flags, .mode = 0, .resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS};
    const long number = syscall(SYS_openat2, root.number(), std::string(path).c_str(), &how, sizeof how);
    if (number >= 0) return Descriptor(static_cast<int>(number));
    if (errno == ENOSYS) has_call = false;
  }
#endif
  Descriptor current;
  // O_NOFOLLOW guards only the last segment, so take them one at a time.
  for (; !path.empty(); path = after(path, '/')) {
    const std::string segment(before(path, '/'));
    if (segment == "..") return {};
    current = Descriptor(openat((current ? current : root).number(), segment.c_str(), flags | O_NOFOLLOW));
    if (!current) break;
  }
  return current;
}

}  // namespace willrun
