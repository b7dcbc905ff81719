#include "os/file_stamp.h"

#include <fmt/format.h>
#include <sys/stat.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>

#include <array>
#include <climits>
#endif

#include "os/process.h"

namespace willrun {

std::string file_stamp(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return "";
#ifdef __APPLE__
  const timespec changed = status.st_ctimespec;
#else
  const timespec changed = status.st_ctim;
#endif
  return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, changed.tv_sec, changed.tv_nsec);
}

std::string sha256_of(const std::filesystem::path& file) {
#ifdef __APPLE__
  const std::string line = run_process({"shasum", "--algorithm", "256", "--", file.string()}).output;
#else
  const std::string line = run_process({"sha256sum", "--", file.string()}).output;
#endif
  // A backslash in front says that the name has escapes.
  return std::string(without_prefix(before(line, ' '), "\\"));
}

std::string program_stamp() {
#ifdef __APPLE__
  std::array<char, PATH_MAX> file{};
  std::uint32_t size = file.size();
  return _NSGetExecutablePath(file.data(), &size) == 0 ? file_stamp(file.data()) : "";
#else
  return file_stamp("/proc/self/exe");
#endif
}

}  // namespace willrun
