#include "base/regex.h"

#include <re2/re2.h>

#include "base/memo.h"

namespace willrun {
namespace {

re2::StringPiece piece(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace

Regex::Regex(std::string_view pattern) : compiled_(std::make_shared<const RE2>(piece(pattern), RE2::Quiet)) {}

const Regex& Regex::cached(std::string_view pattern) {
  static const Memo<std::string, Regex> compiled;
  return compiled.get(pattern, [&] { return Regex(pattern); });
}

std::string Regex::escape(std::string_view text) { return RE2::QuoteMeta(piece(text)); }

bool Regex::valid() const { return compiled_->ok(); }

bool Regex::matches_whole(std::string_view text) const { return RE2::FullMatch(piece(text), *compiled_); }

bool Regex::found_in(std::string_view text) const { return RE2::PartialMatch(piece(text), *compiled_); }

std::optional<Regex::Match> Regex::find(std::string_view text, std::size_t from) const {
  if (!valid() || from > text.size()) return std::nullopt;
  const int count = compiled_->NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> groups(count);
  if (!compiled_->Match(piece(text), from, text.size(), RE2::UNANCHORED, groups.data(), count)) return std::nullopt;
  Match match;
  for (const re2::StringPiece& group : groups) match.emplace_back(group.data(), group.size());
  return match;
}

std::vector<Regex::Match> Regex::find_all(std::string_view text) const {
  std::vector<Match> matches;
  for (std::size_t from = 0; auto match = find(text, from);) {
    const std::string_view whole = match->front();
    from = static_cast<std::size_t>(whole.data() - text.data()) + std::max<std::size_t>(whole.size(), 1);
    matches.push_back(std::move(*match));
  }
  return matches;
}

std::string Regex::replace(std::string_view text, std::string_view rewrite, bool all) const {
  std::string result(text);
  if (all) {
    RE2::GlobalReplace(&result, *compiled_, piece(rewrite));
  } else {
    RE2::Replace(&result, *compiled_, piece(rewrite));
  }
  return result;
}

}  // namespace willrun
