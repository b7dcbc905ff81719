#pragma once

#include <filesystem>
#include <string>

namespace willrun {

/// Text that changes when a file is replaced or written to. Empty when there is no such file.
std::string file_stamp(const std::filesystem::path& file);

/// The stamp of the running program; empty when the system will not say where that is.
std::string program_stamp();

}  // namespace willrun
