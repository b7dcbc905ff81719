#include <fmt/format.h>

#include <map>

#include "analysis/reach.h"
#include "base/lists.h"
#include "base/path.h"
#include "base/regex.h"
#include "rules/siblings/sibling_checks.h"
#include "siblings/search.h"

namespace willrun::rules {
namespace {

/// A member, with the words of its file name that set it apart and the paths and labels that it names.
struct NamingMember {
  const Member* member = nullptr;
  Strings words;
  std::map<std::string, Span> paths;
  std::map<std::string, Span> labels;
};

using Mentions = std::map<std::string, Span> NamingMember::*;

void add_named_paths(const yaml::Node& node, std::map<std::string, Span>& paths) {
  static const Regex path_like(R"(!?[\w.*-]+/[\w./*-]*)");
  for (const std::string_view line : split_lines(node.text())) {
    if (!contains(line, '/') || trim(line).starts_with('#')) continue;
    for (const Regex::Match& match : path_like.find_all(line)) {
      const std::string_view text = without_prefix(match.front(), "./");
      paths.try_emplace(std::string(text), node.scalar.locate(text.data() - node.text().data(), text.size()));
    }
  }
  for (const yaml::Node& item : node.items) add_named_paths(item, paths);
  for (const yaml::Pair& pair : node.pairs) {
    if (!is_one_of(pair.key.text(), {"name", "description"})) add_named_paths(pair.value, paths);
  }
}

std::vector<NamingMember> naming_members(const Analysis& repo, const Family& family) {
  std::vector<NamingMember> members;
  Strings shared = name_words(*family.members.front().workflow);
  for (const Member& member : family.members) {
    NamingMember& naming = members.emplace_back(NamingMember{&member, name_words(*member.workflow)});
    std::erase_if(shared, [&](const std::string& word) { return !has(naming.words, word); });
    add_named_paths(*member.workflow->root, naming.paths);
    for (const LabelUse& use : repo.reach().of(*member.workflow).labels) {
      if (use.span.file == member.workflow->file) naming.labels.try_emplace(use.label, use.span);
    }
  }
  for (NamingMember& naming : members) {
    std::erase_if(naming.words, [&](const std::string& word) { return has(shared, word); });
  }
  std::erase_if(members, [](const NamingMember& naming) { return naming.words.empty(); });
  return members;
}

/// `text` as `to` would write it. Nothing unless it holds the name of `from` as whole words.
std::optional<std::string> renamed(const std::string& text, const NamingMember& from, const NamingMember& to,
                                   std::string_view separator) {
  const auto is_inside_word = [&](std::size_t at) {
    return at < text.size() && (is_letter(text[at]) || is_digit(text[at]));
  };
  const std::string name = join(from.words, separator);
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = text.find(name); at != text.npos; at = text.find(name, at + name.size())) {
    if ((at > 0 && is_inside_word(at - 1)) || is_inside_word(at + name.size())) continue;
    result.append(text, copied, at - copied).append(join(to.words, separator));
    copied = at + name.size();
  }
  return copied == 0 ? std::nullopt : std::optional(result.append(text, copied));
}

/// The spellings of `text` that `to` might have.
Strings counterparts(const std::string& text, const NamingMember& from, const NamingMember& to) {
  Strings found;
  for (const std::string_view separator : {"-", "_", ""}) {
    if (const auto other = renamed(text, from, to, separator)) add_unique(found, *other);
  }
  return found;
}

/// Whether the other siblings each name their own, and none shares this one as it would a common dependency.
bool is_personal(const std::string& text, Mentions kind, const NamingMember& owner, const NamingMember& copy,
                 const std::vector<NamingMember>& all) {
  std::size_t following = 0;
  for (const NamingMember& peer : all) {
    if (&peer == &owner || &peer == &copy) continue;
    if ((peer.*kind).contains(text)) return false;
    const auto is_named = [&](const std::string& own) { return (peer.*kind).contains(own); };
    if (std::ranges::any_of(counterparts(text, owner, peer), is_named)) ++following;
  }
  return following > 0 && following * 2 >= all.size() - 2;
}

bool names_tracked_path(const Tree& tree, std::string_view pattern) {
  const std::string_view fixed = before(pattern, '*');
  return fixed == pattern ? tree.find(fixed) || tree.is_directory(without_suffix(fixed, "/"))
                          : !tree.with_prefix(fixed).empty();
}

/// What `copy` should have in place of `text`, if that is a leftover of `owner`.
std::optional<std::string> replacement_for(const Tree& tree, const std::string& text, Mentions kind,
                                           const NamingMember& owner, const NamingMember& copy) {
  // `gpu-windows` is a variant of `gpu`, and has reason to name it.
  if (std::ranges::find_first_of(copy.words, owner.words) != copy.words.end()) return std::nullopt;
  if (!(owner.*kind).contains(text)) return std::nullopt;
  const Strings own = counterparts(text, owner, copy);
  // Whoever names both means both.
  if (std::ranges::any_of(own, [&](const std::string& one) { return (copy.*kind).contains(one); })) return std::nullopt;
  const auto found = std::ranges::find_if(own, [&](const std::string& one) {
    // The name must stand before any wildcard for the path's existence to say something.
    return kind == &NamingMember::labels || (before(one, '*') != before(text, '*') && names_tracked_path(tree, one));
  });
  return found == own.end() ? std::nullopt : std::optional(*found);
}

void check_mentions(const Tree& tree, const NamingMember& copy, Mentions kind, const std::vector<NamingMember>& all,
                    Findings& out) {
  for (const auto& [text, span] : copy.*kind) {
    for (const NamingMember& owner : all) {
      const auto replacement = replacement_for(tree, text, kind, owner, copy);
      if (!replacement || !is_personal(text, kind, owner, copy, all)) continue;
      const std::string_view source = path::name(owner.member->workflow->path());
      out.push_back(
          {.severity = Severity::warning,
           .span = span,
           .message = fmt::format("`{}` names {}`{}` as `{}` does, and not its own `{}`",
                                  path::name(copy.member->workflow->path()),
                                  kind == &NamingMember::labels ? "the label " : "", text, source, *replacement),
           .help = fmt::format("if `{}` is left over from a copy, change it to `{}`", text, *replacement),
           .subjects = copy.member->job_ids(),
           .evidence = {{(owner.*kind).at(text), "it stands here too, and no other sibling names it"}}});
    }
  }
}

}  // namespace

void check_family_leftovers(const Analysis& repo, const Family& family, Findings& out) {
  if (family.members.empty()) return;
  const std::vector<NamingMember> all = naming_members(repo, family);
  for (const NamingMember& copy : all) {
    for (const Mentions kind : {&NamingMember::paths, &NamingMember::labels}) {
      check_mentions(repo.tree(), copy, kind, all, out);
    }
  }
}

}  // namespace willrun::rules
