#include "base/partial_text.h"

#include "base/text.h"

namespace willrun {
namespace {

bool starts_agree(std::string_view left, std::string_view right) {
  return left.starts_with(right) || right.starts_with(left);
}

bool ends_agree(std::string_view left, std::string_view right) {
  return left.ends_with(right) || right.ends_with(left);
}

/// Whether some filling of the unknown parts of `partial` gives `known`.
bool can_become(std::string_view partial, std::string_view known) {
  const auto pieces = split(partial, unknown_mark);
  if (!known.starts_with(pieces.front())) return false;
  known.remove_prefix(pieces.front().size());
  for (std::size_t i = 1; i + 1 < pieces.size(); ++i) {
    const auto at = known.find(pieces[i]);
    if (at == known.npos) return false;
    known.remove_prefix(at + pieces[i].size());
  }
  return known.ends_with(pieces.back());
}

Verdict maybe_if(bool possible) { return possible ? Verdict::maybe : Verdict::no; }

}  // namespace

std::string_view known_prefix(std::string_view text) { return before(text, unknown_mark); }

std::string_view known_suffix(std::string_view text) { return text.substr(text.rfind(unknown_mark) + 1); }

Verdict text_is_empty(std::string_view text) {
  if (text.empty()) return Verdict::yes;
  return maybe_if(text.find_first_not_of(unknown_mark) == text.npos);
}

Verdict text_equals(std::string_view left, std::string_view right) {
  if (is_known(left)) return is_known(right) ? verdict_of(left == right) : maybe_if(can_become(right, left));
  if (is_known(right)) return maybe_if(can_become(left, right));
  return maybe_if(starts_agree(known_prefix(left), known_prefix(right)) &&
                  ends_agree(known_suffix(left), known_suffix(right)));
}

Verdict text_contains(std::string_view text, std::string_view part) {
  if (!is_known(part)) return Verdict::maybe;
  return contains(text, part) ? Verdict::yes : maybe_if(!is_known(text));
}

Verdict text_starts_with(std::string_view text, std::string_view prefix) {
  if (is_known(prefix) && text.starts_with(prefix)) return Verdict::yes;
  if (is_known(text)) return maybe_if(!is_known(prefix) && text.starts_with(known_prefix(prefix)));
  return maybe_if(starts_agree(known_prefix(text), known_prefix(prefix)));
}

Verdict text_ends_with(std::string_view text, std::string_view suffix) {
  if (is_known(suffix) && text.ends_with(suffix)) return Verdict::yes;
  if (is_known(text)) return maybe_if(!is_known(suffix) && text.ends_with(known_suffix(suffix)));
  return maybe_if(ends_agree(known_suffix(text), known_suffix(suffix)));
}

std::string either_text(std::string_view left, std::string_view right) {
  if (left == right) return std::string(left);
  const auto start = static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
  std::size_t end = 0;
  while (end < std::min(left.size(), right.size()) - start &&
         left.rbegin()[static_cast<std::ptrdiff_t>(end)] == right.rbegin()[static_cast<std::ptrdiff_t>(end)]) {
    ++end;
  }
  return std::string(without_suffix(left.substr(0, start), unknown_text))
      .append(unknown_text)
      .append(without_prefix(left.substr(left.size() - end), unknown_text));
}

}  // namespace willrun
