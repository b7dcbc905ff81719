#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace willrun {

/// An RE2 expression. Matching takes linear time, so a repository's own patterns are safe to run.
class Regex {
 public:
  /// The whole match, then each group. The views point into the searched text; a group that took no part is null.
  using Match = std::vector<std::string_view>;

  explicit Regex(std::string_view pattern);
  /// Compiles each distinct pattern once in a process.
  static const Regex& cached(std::string_view pattern);
  static std::string escape(std::string_view text);

  /// A pattern that is not valid matches nothing.
  bool valid() const;
  bool matches_whole(std::string_view text) const;
  bool found_in(std::string_view text) const;
  std::optional<Match> find(std::string_view text, std::size_t from = 0) const;
  std::vector<Match> find_all(std::string_view text) const;
  /// `rewrite` names groups as `\1`.
  std::string replace(std::string_view text, std::string_view rewrite, bool all) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace willrun
