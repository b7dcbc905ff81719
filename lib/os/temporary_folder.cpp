#include "os/temporary_folder.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "base/error.h"

namespace willrun {

TemporaryFolder::TemporaryFolder() {
  std::error_code failure;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(failure);
  if (failure) throw Error("cannot use the temporary folder, which TMPDIR names: " + failure.message());
  std::string name = std::filesystem::absolute(parent / "willrun-XXXXXX").string();
  if (!mkdtemp(name.data())) {
    const std::string reason = std::generic_category().message(errno);
    throw Error(fmt::format("cannot make a folder in {}: {}", parent.string(), reason));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void TemporaryFolder::write(const std::string& name, std::string_view text) const {
  if (std::ofstream file(path_ / name, std::ios::binary); file << text << std::flush) return;
  const std::string reason = std::generic_category().message(errno);
  throw Error(fmt::format("cannot write in {}: {}", path_.parent_path().string(), reason));
}

}  // namespace willrun
