#include <fmt/format.h>

#include "base/lists.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "footprint/footprints.h"
#include "footprint/tools/pytest_config.h"
#include "footprint/tools/tools.h"

namespace willrun {
namespace {

constexpr std::string_view pytest_valued_options =
    "-k -m -c -p -n -o -W -r --ignore --ignore-glob --deselect --rootdir --config-file --cov --cov-report --cov-config "
    "--junitxml --junit-xml --timeout --reruns --reruns-delay --maxfail --durations --dist --tb --basetemp "
    "--numprocesses --color --log-level --log-cli-level --import-mode --confcutdir --html --override-ini "
    "--doctest-glob";

std::string python_files_in(std::string_view folder) { return path::join(folder, "*.py"); }

const PytestConfig* nearest_pytest_config(Recorder& recorder, std::string_view folder) {
  for (;; folder = path::parent(folder)) {
    for (const std::string_view name : split_words(pytest_config_names)) {
      if (const PytestConfig* config = recorder.footprints().pytest_config(path::join(folder, name))) return config;
    }
    if (folder.empty()) return nullptr;
  }
}

bool is_in_python_project(const Tree& tree, std::string_view folder) {
  return tree.is_file(path::join(folder, "pyproject.toml")) || tree.is_file(path::join(folder, "setup.py")) ||
         (!folder.empty() && is_in_python_project(tree, path::parent(folder)));
}

/// pytest searches upward from the folder that holds all its targets, and outside a project then from each target.
const PytestConfig* pytest_config_for(Recorder& recorder, const Call& call, const std::vector<Located>& targets) {
  if (const auto named = call.option("-c --config-file")) {
    const auto file = recorder.locate_file(call, *named);
    return file ? recorder.footprints().pytest_config(file->path) : nullptr;
  }
  const auto start = targets.empty() ? recorder.locate_folder(call, ".") : targets.front();
  if (!start) return nullptr;
  std::string_view common = start->path;
  for (const Located& target : targets) {
    while (!path::is_within(target.path, common)) common = path::parent(common);
  }
  const PytestConfig* config = nearest_pytest_config(recorder, common);
  if (config || is_in_python_project(recorder.tree(), common)) return config;
  for (const Located& target : targets) {
    if (const PytestConfig* own = nearest_pytest_config(recorder, target.path)) return own;
  }
  return nullptr;
}

/// The words of a setting: from the last `-o` that names it, else from the file, else pytest's default.
Strings pytest_setting(const Call& call, const PytestConfig* config, std::string_view name,
                       std::string_view by_default = {}) {
  const Strings overrides = call.options("-o --override-ini");
  const auto overridden =
      std::find_if(overrides.rbegin(), overrides.rend(), [&](auto& each) { return before(each, '=') == name; });
  if (overridden != overrides.rend()) return split_quoted_words(after(*overridden, '='));
  if (config && config->settings.contains(name)) return config->settings.find(name)->second;
  return split_quoted_words(by_default);
}

/// `--cov` takes the next word only when that is no option.
Strings pytest_operands(Call call) {
  for (std::size_t index = 1; index < call.words.size(); ++index) {
    if (call.words[index - 1] == "--cov" && call.words[index].starts_with('-')) call.words[index - 1] += '=';
  }
  return call.operands(pytest_valued_options);
}

/// Paths and wildcards from the root. They are written relative to the working directory, also in `addopts`.
Strings ignored_by_options(Recorder& recorder, const Call& call) {
  Strings ignored;
  for (const std::string& word : call.options("--ignore --deselect")) {
    if (const auto target = recorder.locate(call, word)) ignored.push_back(target->path);
  }
  const auto here = recorder.locate_folder(call, ".");
  for (const std::string& word : call.options("--ignore-glob")) {
    const std::string wildcard = path::join(here ? here->path : "", word);
    append(ignored, Strings{wildcard, wildcard + "/*"});
  }
  return ignored;
}

/// What is ignored under one folder, given `norecursedirs`. A folder that is named on purpose is collected even if an
/// ignored one holds it.
Strings ignored_under(const std::string& folder, Strings ignored, const Strings& skipped_folders) {
  const std::string prefix = folder.empty() ? "" : folder + "/";
  for (const std::string& skipped : skipped_folders) {
    // A pattern with a slash is matched against the end of a folder's whole path, and any other against its name.
    const std::string start = contains(skipped, '/') ? "" : prefix;
    append(ignored, Strings{fmt::format("{}{}/*", start, skipped), fmt::format("{}*/{}/*", start, skipped)});
  }
  std::erase_if(ignored, [&](const std::string& each) {
    if (each.ends_with("/*")) return wildcard_match(each, prefix);
    return path::is_within(folder, each) || !(contains(each, '*') || path::is_within(each, folder));
  });
  return ignored;
}

/// A pattern of `python_files` with a slash picks files in one folder, which is then a test root of its own.
void collect_folder(Recorder& recorder, const Call& call, const PytestConfig* config, const Located& target) {
  const Strings skipped =
      pytest_setting(call, config, "norecursedirs", "*.egg _darcs build CVS dist node_modules venv {arch}");
  const Strings ignored = ignored_under(target.path, ignored_by_options(recorder, call), skipped);
  const auto collect = [&](const std::string& folder, Strings names) {
    recorder.use(call, {folder, target.guessed},
                 {.kind = UseKind::tests, .tests = TestPattern{std::move(names), ignored}});
  };
  Strings names;
  for (const std::string& pattern : pytest_setting(call, config, "python_files", "test_*.py *_test.py")) {
    if (!contains(pattern, '/')) {
      names.push_back(pattern);
      continue;
    }
    const std::string folder = path::join(config ? path::parent(config->path) : "", path::parent(pattern));
    if (!recorder.tree().is_directory(folder)) {
      recorder.lose_track({call.span, "cannot tell which tests `" + pattern + "` in `python_files` picks"},
                          python_files_in(target.path));
    } else if (path::is_within(folder, target.path) || path::is_within(target.path, folder)) {
      collect(std::max(folder, target.path), {std::string(path::name(pattern))});
    }
  }
  names.emplace_back("conftest.py");
  collect(target.path, std::move(names));
}

/// `testpaths` apply only when pytest is started in its root folder.
Strings test_paths(Recorder& recorder, const Call& call, const PytestConfig* config, const std::string& here) {
  const auto named_root = call.option("--rootdir");
  const auto root = named_root ? recorder.locate_folder(call, *named_root)
                               : Located{config ? std::string(path::parent(config->path)) : here};
  if (!root || root->path != here) return {};
  Strings found;
  for (const std::string& word : pytest_setting(call, config, "testpaths")) {
    const Strings matches = contains_any(word, "*?[")
                                ? recorder.shell().workspace().expand(path::join(call.directory, word))
                                : Strings{word};
    for (const std::string& match : matches) {
      const auto target = recorder.locate(call, match);
      if (target &&
          (target->path.empty() || recorder.tree().is_directory(target->path) || recorder.tree().is_file(target->path)))
        found.push_back(target->path);
    }
  }
  return found;
}

std::vector<Located> named_test_targets(Recorder& recorder, const Call& call, const Strings& operands) {
  std::vector<Located> targets;
  for (const std::string& operand : operands) {
    const std::string_view prefix = known_prefix(operand);
    if (auto target = recorder.locate(call, operand.substr(0, operand.find("::")))) {
      if (recorder.tree().is_directory(target->path) || target->path.ends_with(".py"))
        targets.push_back(std::move(*target));
    } else if (!is_known(operand) && contains(prefix, '/')) {
      // `tests/$SUITE` is somewhere under tests.
      const auto folder = recorder.locate_folder(call, prefix.substr(0, prefix.rfind('/')));
      if (folder) targets.push_back({folder->path, true});
    }
  }
  return targets;
}

std::vector<Located> default_test_targets(Recorder& recorder, const Call& call, const Strings& operands,
                                          const PytestConfig* config) {
  const auto names_other_tests = [](const std::string& word) {
    return contains_any(word, "/.") || contains(word, "test");
  };
  const auto here = recorder.locate_folder(call, ".");
  if (!here || std::ranges::any_of(operands, names_other_tests)) return {};
  // An unknown operand may be an option, or the tests to run instead.
  const bool undecided = !std::ranges::all_of(operands, is_known) || (config && config->problem);
  std::vector<Located> targets;
  for (const std::string& testpath : test_paths(recorder, call, config, here->path))
    targets.push_back({testpath, here->guessed || undecided});
  if (undecided) recorder.lose_track({call.span, "cannot tell which tests this runs"}, python_files_in(here->path));
  // A guess at the whole repository would stand in for every test that no job runs.
  if (targets.empty() && !(undecided && here->path.empty()))
    targets.push_back({here->path, here->guessed || undecided});
  return targets;
}

}  // namespace

void run_pytest(Recorder& recorder, const Call& call) {
  if (has(call.words, "--version")) return;
  const Strings operands = pytest_operands(call);
  std::vector<Located> targets = named_test_targets(recorder, call, operands);
  const PytestConfig* config = pytest_config_for(recorder, call, targets);
  if (config) recorder.use(call, {config->path}, {.phrase = "runs `pytest`, which reads `{}`", .implied = true});
  if (config && config->problem) recorder.lose_track(*config->problem, python_files_in(path::parent(config->path)));
  // pytest puts `addopts` before the command's own arguments.
  Call whole{{call.words.front()}, call.directory, call.span, call.certain};
  append(whole.words, pytest_setting(call, config, "addopts"));
  append(targets, named_test_targets(recorder, call, pytest_operands(whole)));
  append(whole.words, std::span(call.words).subspan(1));
  if (targets.empty()) targets = default_test_targets(recorder, whole, operands, config);
  for (const Located& target : targets) {
    if (recorder.tree().is_file(target.path)) {
      recorder.use(call, target, {UseKind::tests});
    } else {
      collect_folder(recorder, whole, config, {target.path, target.guessed || (config && config->problem)});
    }
  }
}

void run_unittest(Recorder& recorder, const Call& call) {
  Strings operands = call.operands("-s --start-directory -p --pattern -t --top-level-directory -k");
  if (operands.empty() || operands.front() == "discover") {
    const std::string start = call.option("-s --start-directory").value_or(operands.size() > 1 ? operands[1] : ".");
    const std::string names = call.option("-p --pattern").value_or(operands.size() > 2 ? operands[2] : "test*.py");
    const auto folder = recorder.locate_folder(call, start);
    if (folder)
      recorder.use(call, *folder,
                   {.kind = UseKind::tests, .tests = TestPattern{{replace_all(names, unknown_text, "*")}}});
    return;
  }
  for (const std::string& operand : operands) {
    std::optional<Located> file = recorder.locate_file(call, operand);
    // `package.module.Class.method` names a file by some of its first parts.
    const std::string as_path = replace_all(operand, ".", "/");
    for (std::string_view module = as_path; !file && !module.empty() && module != "/"; module = path::parent(module)) {
      file = recorder.locate_file(call, std::string(module) + ".py");
    }
    if (file) recorder.use(call, *file, {UseKind::tests});
  }
}

}  // namespace willrun
