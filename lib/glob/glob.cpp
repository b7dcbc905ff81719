#include "glob/glob.h"

#include <fmt/format.h>

#include <array>
#include <deque>
#include <mutex>
#include <span>

#include "base/limits.h"
#include "base/lists.h"
#include "base/memo.h"
#include "base/regex.h"
#include "base/text.h"
#include "glob/syntax.h"

namespace willrun {
namespace globs {

void add_literal(Sequence& sequence, std::string_view text) {
  if (sequence.empty() || sequence.back().kind != Piece::Kind::literal) sequence.emplace_back();
  sequence.back().text += text;
}

std::string regex_of(const Piece& piece, bool dotfiles) {
  switch (piece.kind) {
    case Piece::Kind::literal:
      return Regex::escape(piece.text);
    case Piece::Kind::within_name:
      return dotfiles ? "[^/]*" : "[^/\\x02]*";
    case Piece::Kind::anything:
      return dotfiles ? ".*" : "[^\\x02]*";
    case Piece::Kind::folders:
      return dotfiles ? "(?:.*/)?" : "(?:[^\\x02]*/)?";
    default:
      return piece.text;
  }
}

std::string class_members(const std::vector<CharacterClass::Range>& ranges) {
  // A regex class may not be empty, and no name holds a null.
  std::string members = "\\x00";
  for (const auto& [first, last] : ranges) {
    if (first <= last) members += fmt::format("{}-{}", Regex::escape(first), Regex::escape(last));
  }
  return members;
}

/// Matches one sequence: its literal ends by comparison, and what is between them by a regex only if it has to.
class SequenceMatcher {
 public:
  SequenceMatcher(Sequence sequence, bool dotfiles) : middle_(std::move(sequence)), dotfiles_(dotfiles) {
    if (!middle_.empty() && middle_.front().kind == Piece::Kind::literal) {
      start_ = std::move(middle_.front().text);
      middle_.erase(middle_.begin());
    }
    if (!middle_.empty() && middle_.back().kind == Piece::Kind::literal) {
      end_ = std::move(middle_.back().text);
      middle_.pop_back();
    }
    if (middle_.size() == 2 && middle_[0].kind == Piece::Kind::folders && middle_[1].kind == Piece::Kind::within_name) {
      middle_ = {{Piece::Kind::anything}};
    }
  }

  const std::string& start() const { return start_; }
  bool is_literal() const { return middle_.empty(); }

  Verdict matches(std::string_view text) const {
    if (text.size() < start_.size() + end_.size() || (!end_.empty() && text.back() != end_.back())) return Verdict::no;
    if (!text.starts_with(start_) || !text.ends_with(end_)) return Verdict::no;
    text = text.substr(start_.size(), text.size() - start_.size() - end_.size());
    if (middle_.empty()) return verdict_of(text.empty());
    const Piece::Kind kind = middle_.size() == 1 ? middle_[0].kind : Piece::Kind::regex;
    if (kind == Piece::Kind::regex || kind == Piece::Kind::exclusion) return matches_regexes(text);
    if (!dotfiles_ && contains(text, hidden_dot)) return Verdict::no;
    if (kind == Piece::Kind::within_name) return verdict_of(!contains(text, '/'));
    return verdict_of(kind == Piece::Kind::anything || text.empty() || text.ends_with('/'));
  }

 private:
  /// RE2 has no lookahead, so an exclusion splits the regex: a head, then a rest that is allowed and not excluded.
  struct Regexes {
    Regex head;
    std::optional<Regex> allowed;
    std::optional<Regex> excluded;
  };

  Regex compile(std::string_view lead, std::span<const Piece> pieces) const {
    std::string regex = fmt::format("(?s){}", lead);
    for (const Piece& piece : pieces) regex += regex_of(piece, dotfiles_);
    return Regex(regex);
  }

  Regexes compile_all() const {
    const auto exclusion = std::ranges::find(middle_, Piece::Kind::exclusion, &Piece::kind);
    Regexes regexes{compile("", {middle_.begin(), exclusion})};
    if (exclusion != middle_.end()) {
      const std::span<const Piece> tail(exclusion + 1, middle_.end());
      const Piece run{exclusion->crosses_folders ? Piece::Kind::anything : Piece::Kind::within_name};
      regexes.allowed = compile(regex_of(run, dotfiles_), tail);
      regexes.excluded = compile(exclusion->text, tail);
    }
    return regexes;
  }

  Verdict matches_regexes(std::string_view text) const {
    for (const Piece& piece : middle_) {
      if (piece.kind == Piece::Kind::literal && !contains(text, piece.text)) return Verdict::no;
    }
    std::call_once(compiled_, [this] { regexes_ = compile_all(); });
    const auto& [head, allowed, excluded] = *regexes_;
    if (!head.valid()) return Verdict::maybe;
    if (!allowed) return verdict_of(head.matches_whole(text));
    if (!allowed->valid() || !excluded->valid()) return Verdict::maybe;
    for (std::size_t at = 0; at <= text.size(); ++at) {
      const std::string_view rest = text.substr(at);
      if (head.matches_whole(text.substr(0, at)) && allowed->matches_whole(rest) && !excluded->matches_whole(rest)) {
        return Verdict::yes;
      }
    }
    return Verdict::no;
  }

  std::string start_;
  Sequence middle_;
  std::string end_;
  bool dotfiles_;
  mutable std::once_flag compiled_;
  mutable std::optional<Regexes> regexes_;
};

std::string with_hidden_dots(std::string_view text) {
  std::string marked(text);
  for (std::size_t at = 0; at < marked.size(); ++at) {
    if (marked[at] == '.' && (at == 0 || marked[at - 1] == '/')) marked[at] = hidden_dot;
  }
  return marked;
}

}  // namespace globs

struct Glob::Matcher {
  /// Of a pattern that we cannot decide.
  Matcher() = default;

  Matcher(globs::Translation narrow, const globs::Translation& wide, bool with_dotfiles)
      : problem(std::move(narrow.problem)), dotfiles(with_dotfiles) {
    if (narrow.sequences.empty() || wide.sequences.empty()) return;
    for (const globs::Sequence& sequence : narrow.sequences) sequences.emplace_back(sequence, dotfiles);
    certain = sequences.size();
    for (const globs::Sequence& sequence : wide.sequences) {
      if (!has(narrow.sequences, sequence)) sequences.emplace_back(sequence, dotfiles);
    }
    prefix = sequences.front().start();
    for (const auto& sequence : sequences)
      prefix.erase(std::ranges::mismatch(prefix, sequence.start()).in1, prefix.end());
    if (!dotfiles) std::ranges::replace(prefix, globs::hidden_dot, '.');
  }

  Verdict matches(std::string_view text) const {
    Verdict verdict = Verdict::no;
    std::size_t tried = 0;
    for (const globs::SequenceMatcher& sequence : sequences) {
      verdict = either(verdict, both(sequence.matches(text), tried++ < certain ? Verdict::yes : Verdict::maybe));
      if (verdict == Verdict::yes) break;
    }
    return verdict;
  }

  /// The first `certain` of them are the narrow reading; the others are what the wide one adds.
  std::deque<globs::SequenceMatcher> sequences;
  std::size_t certain = 0;
  std::string prefix;
  std::string problem;
  bool dotfiles = true;
};

Glob Glob::filter(std::string_view pattern) {
  if (pattern.size() > limits::glob_length) return Glob(std::make_shared<const Matcher>());
  return Glob(std::make_shared<const Matcher>(globs::translate_filter(pattern, globs::Reading::narrow),
                                              globs::translate_filter(pattern, globs::Reading::wide), true));
}

Glob Glob::shell_style(std::string_view pattern, Options options) {
  if (pattern.size() > limits::glob_length) return Glob(std::make_shared<const Matcher>());
  return Glob(std::make_shared<const Matcher>(globs::translate_shell_style(pattern, options, globs::Reading::narrow),
                                              globs::translate_shell_style(pattern, options, globs::Reading::wide),
                                              options.dotfiles));
}

const Glob& Glob::cached(std::string_view pattern, Options options) {
  static const std::array<Memo<std::string, Glob>, 4> by_options;
  const std::size_t variant = (options.dotfiles ? 2 : 0) + (options.extglobs ? 1 : 0);
  return by_options.at(variant).get(pattern, [&] { return shell_style(pattern, options); });
}

Verdict Glob::matches(std::string_view text) const {
  if (!text.starts_with(matcher_->prefix)) return Verdict::no;
  if (matcher_->sequences.empty()) return Verdict::maybe;
  const bool hides_dots = !matcher_->dotfiles && (text.starts_with('.') || contains(text, "/."));
  return hides_dots ? matcher_->matches(globs::with_hidden_dots(text)) : matcher_->matches(text);
}

const std::string& Glob::prefix() const { return matcher_->prefix; }

bool Glob::is_literal() const { return matcher_->sequences.size() == 1 && matcher_->sequences[0].is_literal(); }

bool Glob::is_past_limits() const { return matcher_->sequences.empty() && matcher_->problem.empty(); }

const std::string& Glob::problem() const { return matcher_->problem; }

}  // namespace willrun
