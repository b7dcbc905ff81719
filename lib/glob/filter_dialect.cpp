#include <fmt/format.h>

#include "base/regex.h"
#include "base/text.h"
#include "glob/syntax.h"

namespace willrun::globs {
namespace {

bool starts_with_repeat(std::string_view rest) { return rest.starts_with('?') || rest.starts_with('+'); }

/// GitHub documents classes only for letters and digits, with ranges inside `a-z`, `A-Z` or `0-9`.
bool is_documented(const CharacterClass::Range& range) {
  const auto lies_in = [&](std::string_view low, std::string_view high) {
    return range.first >= low && range.second <= high;
  };
  return lies_in("a", "z") || lies_in("A", "Z") || lies_in("0", "9");
}

class FilterReader {
 public:
  FilterReader(std::string_view pattern, Reading reading) : pattern_(pattern), rest_(pattern), reading_(reading) {}

  Translation read() {
    if (rest_.empty()) problem_ = "it is empty";
    while (!rest_.empty() && problem_.empty()) {
      if (starts_with_repeat(rest_)) {
        problem_ = fmt::format("`{}` repeats the character before it, and has none to repeat here", rest_[0]);
      } else if (rest_[0] == '*') {
        read_stars();
      } else if (rest_[0] == '[') {
        read_class();
      } else {
        read_character();
      }
    }
    if (!problem_.empty()) return {.problem = std::move(problem_)};
    return {.sequences = {std::move(sequence_)}};
  }

 private:
  void read_stars() {
    const bool starts_name = rest_.size() == pattern_.size() || pattern_[pattern_.size() - rest_.size() - 1] == '/';
    const std::size_t stars = std::min(rest_.find_first_not_of('*'), rest_.size());
    rest_.remove_prefix(stars);
    const bool before_slash = rest_.starts_with('/') && !starts_with_repeat(rest_.substr(1));
    if (stars > 1 && before_slash && (starts_name || reading_ == Reading::wide)) {
      rest_.remove_prefix(1);
      sequence_.push_back({Piece::Kind::folders});
    } else {
      sequence_.push_back({stars > 1 ? Piece::Kind::anything : Piece::Kind::within_name});
    }
  }

  void read_character() {
    if (rest_.size() > 1 && rest_[0] == '\\' && contains("[?+*\\!", rest_[1])) rest_.remove_prefix(1);
    const std::string_view character = first_character(rest_);
    rest_.remove_prefix(character.size());
    if (starts_with_repeat(rest_)) return add_repeatable(Regex::escape(character));
    add_literal(sequence_, character);
  }

  void read_class() {
    auto members = read_character_class(rest_);
    const auto is_backwards = [](const CharacterClass::Range& range) { return range.first > range.second; };
    if (rest_.starts_with("[]")) {
      problem_ = "`[]` lists no character";
    } else if (!members) {
      problem_ = "a `[` is never closed";
    } else if (members->length > 3 && rest_[members->length - 2] == '-') {
      problem_ = "a range in `[]` has no end";
    } else if (std::ranges::any_of(members->ranges, is_backwards)) {
      problem_ = "a range in `[]` runs backwards";
    } else {
      const std::string_view sign = rest_.substr(1, 1);
      rest_.remove_prefix(members->length);
      add_repeatable(class_regex(std::move(*members), sign));
    }
  }

  std::string class_regex(CharacterClass members, std::string_view sign) const {
    if (members.negated) {
      // The sign either negates the class or is a member, and those two readings agree only on the sign itself.
      if (reading_ == Reading::wide) return ".";
      members.ranges.assign(members.holds(sign) ? 1 : 0, {sign, sign});
    } else if (reading_ == Reading::narrow) {
      std::erase_if(members.ranges, std::not_fn(is_documented));
    }
    return fmt::format("[{}]", class_members(members.ranges));
  }

  void add_repeatable(std::string regex) {
    if (starts_with_repeat(rest_)) {
      regex += rest_[0];
      rest_.remove_prefix(1);
    }
    sequence_.push_back({Piece::Kind::regex, std::move(regex)});
  }

  std::string_view pattern_;
  std::string_view rest_;
  Reading reading_;
  Sequence sequence_;
  std::string problem_;
};

}  // namespace

Translation translate_filter(std::string_view pattern, Reading reading) {
  return FilterReader(pattern, reading).read();
}

}  // namespace willrun::globs
