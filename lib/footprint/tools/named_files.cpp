#include <fmt/format.h>

#include "base/lists.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "footprint/tools/tools.h"

namespace willrun {
namespace {

/// Their arguments are names to act on, not contents to use.
constexpr std::string_view programs_that_only_name =
    "rm rmdir mkdir touch chmod chown ls du df stat file tree find which type tee ln mktemp sleep gh apt apt-get brew "
    "yum dnf apk choco conda write-host write-output remove-item new-item test-path get-childitem dir del";

/// For others, a bare word such as `test` is more likely a subcommand than the folder of that name.
constexpr std::string_view programs_that_take_folders =
    "cp rsync tar zip ruff black flake8 mypy isort pylint pyright eslint prettier sphinx-build shellcheck bandit "
    "codespell yamllint rubocop";

bool names_output_or_exclusion(std::string_view option) {
  return option.starts_with('-') &&
         (option == "-o" || contains(option, "out") || contains(option, "ignore") || contains(option, "exclude") ||
          contains(option, "dest") || contains(option, "skip"));
}

bool looks_like_path(std::string_view word) {
  return contains_any(word, "/.") || (!word.empty() && word.front() >= 'A' && word.front() <= 'Z');
}

constexpr bool is_path_character(char c) {
  return is_word_character(c) || contains("./-+@", c) || c == unknown_mark || static_cast<unsigned char>(c) >= 0x80;
}

}  // namespace

void read_path_or_glob(Recorder& recorder, const Call& call, std::string_view text, const Usage& usage) {
  if (text.empty() || contains(text, "://") || contains(text, '\n') || text.starts_with('!')) return;
  if (!contains(text, '*')) {
    if (const auto target = recorder.locate(call, text)) recorder.use(call, *target, usage);
    return;
  }
  // A glob over the whole repository, as in a cache key, says nothing about which of its matches the job needs.
  if (without_prefix(text, "./").starts_with("**")) return;
  const std::string_view folder = path::parent(text.substr(0, text.find_first_of("*?[{") + 1));
  const auto base = is_known(text) ? recorder.locate_folder(call, folder.empty() ? "." : folder) : std::nullopt;
  if (!base) return;
  const std::string pattern = path::join(base->path, without_prefix(text.substr(folder.size()), "/"));
  const auto matches = recorder.tree().matching(Glob::cached(pattern, {}));
  constexpr std::size_t most_named_files = 200;
  if (matches.size() > most_named_files)
    return recorder.lose_track({call.span, fmt::format("`{}` matches more than {} files", text, most_named_files)},
                               replace_all(pattern, "**/", "*"));
  for (const Entry* match : matches) recorder.use(call, {match->path, base->guessed}, usage);
}

void read_arguments(Recorder& recorder, const Call& call) {
  if (call.words.size() == 1) return;
  const std::string program = to_lower(path::name(call.words.front()));
  if (is_listed(program, programs_that_only_name)) return;
  if (program == "git" && !has(call.words, "apply") && !has(call.words, "am")) return;
  const bool takes_folders = is_listed(program, programs_that_take_folders);
  const bool ends_with_destination = is_listed(program, "cp mv rsync install scp copy copy-item");
  for (std::size_t index = 1; index < call.words.size() - (ends_with_destination ? 1 : 0); ++index) {
    std::string_view word = call.words[index];
    std::string_view option = call.words[index - 1];
    if (const std::size_t equals = word.find('='); equals != word.npos) {
      option = word.substr(0, equals);
      word.remove_prefix(equals + 1);
    }
    if (word.starts_with('-') || !(takes_folders || looks_like_path(word)) || names_output_or_exclusion(option))
      continue;
    if (const auto target = recorder.locate(call, without_prefix(word, "@"))) recorder.use(call, *target, {});
  }
}

void read_named_paths(Recorder& recorder, const Excerpt& text, const Call& call, bool guessed) {
  const std::string& all = text.text();
  for (std::size_t start = 0, end = 0; start < all.size(); start = end + 1) {
    for (end = start; end < all.size() && is_path_character(all[end]);) ++end;
    const std::string_view word = std::string_view(all).substr(start, end - start);
    if (!contains_any(word, "./")) continue;
    if (const auto target = recorder.locate_file(call, word)) {
      recorder.use({.span = text.locate(start, word.size()), .certain = call.certain}, *target, {.guessed = guessed});
    }
  }
}

}  // namespace willrun
