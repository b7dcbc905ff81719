#include "base/wording.h"

#include <fmt/format.h>

#include <numeric>

#include "base/partial_text.h"

namespace willrun {
namespace {

std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : left) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == right[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string in_prose(const Strings& items, std::size_t most, std::string_view conjunction) {
  if (items.size() < 2) return join(items, "");
  const std::size_t shown = items.size() > most ? most : items.size() - 1;
  const std::string last = items.size() > most ? fmt::format("{} more", items.size() - most) : items.back();
  const Strings first(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(shown));
  return fmt::format("{} {} {}", join(first, ", "), conjunction, last);
}

std::string quoted_list(const Strings& items, std::size_t most, std::string_view conjunction) {
  Strings quoted;
  for (const std::string& item : items) quoted.push_back(fmt::format("`{}`", item));
  return in_prose(quoted, most, conjunction);
}

std::string abbreviated(std::string_view text, std::size_t most) {
  std::string line;
  for (const std::string_view word : split_words(text)) {
    line.append(line.empty() ? "" : " ").append(word);
    if (line.size() > 4 * most) break;
  }
  line = replace_all(line, unknown_text, "…");
  if (character_count(line) <= most) return line;
  std::size_t end = most - 1;
  while (character_count(std::string_view(line).substr(0, end + 1)) < most) ++end;
  return line.substr(0, end) + "…";
}

std::optional<std::string> nearest(std::string_view name, const Strings& candidates) {
  constexpr std::size_t longest_name = 200;
  if (name.size() > longest_name) return std::nullopt;
  const std::string wanted = to_lower(name);
  std::optional<std::string> best;
  std::size_t best_distance = std::max<std::size_t>(2, name.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    const std::size_t distance = edit_distance(wanted, to_lower(candidate.substr(0, longest_name)));
    if (distance < best_distance && distance < std::max(name.size(), candidate.size())) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view name, const Strings& candidates) {
  const auto match = nearest(name, candidates);
  return match ? fmt::format("did you mean `{}`?", *match) : "";
}

}  // namespace willrun
