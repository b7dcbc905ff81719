#pragma once

#include <string_view>

#include "os/descriptor.h"

namespace willrun {

/// Opens the folder at a relative path without following a symlink or leaving `root`. On failure, `errno` says why.
Descriptor open_folder_beneath(const Descriptor& root, std::string_view path);

}  // namespace willrun
