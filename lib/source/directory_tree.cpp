#include "source/directory_tree.h"

#include "base/path.h"
#include "base/text.h"
#include "source/disk.h"

namespace willrun {
namespace {

class DirectoryTree : public Tree {
 public:
  explicit DirectoryTree(const std::filesystem::path& root) : disk_(root) {
    std::vector<Entry> found;
    for (Strings unvisited{""}; !unvisited.empty();) {
      const std::string directory = std::move(unvisited.back());
      unvisited.pop_back();
      for (const Disk::Item& item : disk_.list(directory).value_or(std::vector<Disk::Item>())) {
        if (item.name == ".git" || item.kind == Disk::Kind::special) continue;
        std::string item_path = path::join(directory, item.name);
        if (item.kind == Disk::Kind::directory) {
          unvisited.push_back(std::move(item_path));
        } else {
          found.push_back({std::move(item_path), item.kind == Disk::Kind::file ? EntryKind::file : EntryKind::symlink});
        }
      }
    }
    set_entries(std::move(found));
  }

 private:
  Contents load(const Entry& entry) const override { return disk_.read(entry); }

  Disk disk_;
};

}  // namespace

std::unique_ptr<Tree> directory_tree(const std::filesystem::path& root) {
  return std::make_unique<DirectoryTree>(root);
}

}  // namespace willrun
