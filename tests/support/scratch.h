#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/text.h"

namespace willrun {

/// An empty temporary folder, removed with this object. Once one has been made, no git that the tests or the code
/// under test start sees the user's configuration or inherited `GIT_*` variables.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// Absolute, with no symlink in it.
  const std::filesystem::path& path() const { return path_; }

  /// Each makes the folders that `file` needs.
  void write(const std::string& file, std::string_view text = {}) const;
  void symlink(const std::string& file, const std::string& target) const;
  std::string read(const std::string& file) const;
  /// A file, or a folder with all that is in it.
  void remove(const std::string& file) const;

  /// Runs git in this folder and returns its output, trimmed. Throws when it fails.
  std::string git(const Strings& arguments) const;
  /// Commits everything on disk and returns the commit's name. Every commit is dated 2024-03-05.
  std::string commit(const std::string& message = "change") const;

 private:
  std::filesystem::path path_;
};

/// A git repository on the branch `main`, with no commit yet.
class ScratchRepository : public Scratch {
 public:
  ScratchRepository() { git({"init", "--quiet", "--initial-branch=main"}); }
};

/// Sets an environment variable, or unsets it, until the end of the scope.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::optional<std::string>& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  std::string name_;
  std::optional<std::string> previous_;
};

}  // namespace willrun
