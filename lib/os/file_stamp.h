#pragma once

#include <filesystem>
#include <string>

namespace willrun {

/// Text that changes when a file is replaced or written to. Empty when there is no such file.
std::string file_stamp(const std::filesystem::path& file);

/// In hexadecimal; empty when the file cannot be read.
std::string sha256_of(const std::filesystem::path& file);

/// The stamp of the running program; empty when the system will not say where that is.
std::string program_stamp();

}  // namespace willrun
