#include <fmt/format.h>

#include <span>

#include "base/text.h"
#include "source/rewrite.h"

namespace willrun {
namespace {

using WholeLines = std::vector<std::string_view>;

/// With their line ends, so that a carriage return or a missing last newline is part of the comparison.
WholeLines whole_lines(std::string_view text) {
  WholeLines lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, before(text, '\n').size() + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

struct PatchRow {
  char mark = ' ';
  std::string_view line;
};

/// How many lines to drop from each side to get to the nearest that they share, or to both ends.
std::pair<std::size_t, std::size_t> way_back(std::span<const std::string_view> old,
                                             std::span<const std::string_view> fresh) {
  for (std::size_t distance = 0; distance < old.size() + fresh.size(); ++distance) {
    for (std::size_t removed = 0; removed <= distance && removed < old.size(); ++removed) {
      const std::size_t added = distance - removed;
      if (added < fresh.size() && old[removed] == fresh[added]) return {removed, added};
    }
  }
  return {old.size(), fresh.size()};
}

/// Greedy, which is always correct and is short for the few lines that a fix touches.
std::vector<PatchRow> patch_rows(std::span<const std::string_view> old, std::span<const std::string_view> fresh) {
  std::vector<PatchRow> rows;
  while (true) {
    const auto [removed, added] = way_back(old, fresh);
    for (const std::string_view line : old.first(removed)) rows.push_back({'-', line});
    for (const std::string_view line : fresh.first(added)) rows.push_back({'+', line});
    if (removed == old.size()) return rows;
    rows.push_back({' ', old[removed]});
    old = old.subspan(removed + 1);
    fresh = fresh.subspan(added + 1);
  }
}

std::string patch_hunks(const std::vector<PatchRow>& rows) {
  constexpr std::size_t context = 3;
  std::vector<bool> shown(rows.size() + 1);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (rows[index].mark == ' ') continue;
    const std::size_t end = std::min(index + context + 1, rows.size());
    for (std::size_t near = index - std::min(index, context); near < end; ++near) shown[near] = true;
  }
  std::string patch;
  std::string body;
  std::pair<int, int> next{1, 1};
  std::pair<int, int> start = next;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const PatchRow& row = rows[index];
    if (body.empty()) start = next;
    next.first += row.mark == '+' ? 0 : 1;
    next.second += row.mark == '-' ? 0 : 1;
    if (!shown[index]) continue;
    body +=
        fmt::format("{}{}{}", row.mark, row.line, row.line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    if (shown[index + 1]) continue;
    patch += fmt::format("@@ -{},{} +{},{} @@\n{}", start.first, next.first - start.first, start.second,
                         next.second - start.second, body);
    body.clear();
  }
  return patch;
}

/// As git writes it: quoted when it holds anything unusual, and ended by a tab when it holds a space.
std::string patch_name(const std::string& name) {
  std::string escaped;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    escaped += byte < ' ' || contains("\"\\\x7f", c) ? fmt::format("\\{:03o}", byte) : std::string(1, c);
  }
  if (escaped != name) return fmt::format("\"{}\"", escaped);
  return contains(name, ' ') ? name + '\t' : name;
}

}  // namespace

std::string as_patch(const std::vector<Rewrite>& files) {
  std::string patch;
  for (const Rewrite& file : files) {
    patch += fmt::format("--- {}\n+++ {}\n{}", patch_name("a/" + file.path), patch_name("b/" + file.path),
                         patch_hunks(patch_rows(whole_lines(file.before), whole_lines(file.after))));
  }
  return patch;
}

}  // namespace willrun
