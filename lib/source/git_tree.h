#pragma once

#include <memory>
#include <string>

#include "source/git_command.h"
#include "source/tree.h"

namespace willrun {

// The listings behind `Git`'s trees.

std::unique_ptr<Tree> list_work_tree(const GitCommand& git);
std::unique_ptr<Tree> list_index(const GitCommand& git);
std::unique_ptr<Tree> list_commit(const GitCommand& git, const std::string& commit);
/// git's arguments, with `places` as its pathspecs unless they are too many to help.
Strings limited_to(const Strings& places, Strings arguments);
/// New files that are not ignored. A repository nested in this one is its folder, with a final slash.
/// `places`, if there are any, are the files and folders where all of them are known to be.
Strings untracked_paths(const GitCommand& git, const Strings& places = {});

}  // namespace willrun
