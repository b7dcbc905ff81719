#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace willrun::cache {

/// Texts by key, in a folder of bounded size that several runs may use at once. Nothing here fails: what is damaged,
/// is from another build of the program, or cannot be written is simply not there.
class Store {
 public:
  /// With an empty `folder`, it keeps nothing. Its parent must exist.
  explicit Store(std::filesystem::path folder);

  explicit operator bool() const { return !folder_.empty(); }

  /// Empty when there is none.
  std::string get(std::string_view key) const;
  /// Makes room by removing what was written longest ago.
  void put(std::string_view key, std::string_view value) const;

 private:
  void make_room() const;

  std::filesystem::path folder_;
  std::string program_;
};

}  // namespace willrun::cache
