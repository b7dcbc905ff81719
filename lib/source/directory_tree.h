#pragma once

#include <filesystem>
#include <memory>

#include "source/tree.h"

namespace willrun {

/// Every file under a folder that git does not manage.
std::unique_ptr<Tree> directory_tree(const std::filesystem::path& root);

}  // namespace willrun
