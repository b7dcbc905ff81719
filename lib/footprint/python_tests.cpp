#include "base/lists.h"
#include "base/partial_text.h"
#include "base/path.h"
#include "footprint/footprints.h"
#include "footprint/pytest_config.h"
#include "footprint/tools.h"

namespace willrun {
namespace {

constexpr std::string_view pytest_valued_options =
    "-k -m -c -p -n -o -W -r --ignore --ignore-glob --deselect --rootdir --config-file --cov --cov-report --cov-config "
    "--junitxml --junit-xml --timeout --reruns --reruns-delay --maxfail --durations --dist --tb --basetemp "
    "--numprocesses --color --log-level --log-cli-level --import-mode --confcutdir --html";

void run_tests_at(Recorder& recorder, const Call& call, const Located& target, TestPattern pattern) {
  if (recorder.tree().is_file(target.path)) return recorder.use(call, target, {UseKind::tests});
  // A folder that is named on purpose is collected even if an ignored one holds it.
  std::erase_if(pattern.ignored, [&](const std::string& ignored) {
    return path::is_within(target.path, ignored) || !(contains(ignored, '*') || path::is_within(ignored, target.path));
  });
  recorder.use(call, target, {.kind = UseKind::tests, .tests = std::move(pattern)});
}

const PytestConfig* pytest_config_for(Recorder& recorder, const Call& call, const std::vector<Located>& targets) {
  if (const auto named = call.option("-c --config-file")) {
    const auto file = recorder.locate_file(call, *named);
    return file ? recorder.footprints().pytest_config(file->path) : nullptr;
  }
  const auto start = targets.empty() ? recorder.locate_folder(call, ".") : targets.front();
  if (!start) return nullptr;
  for (std::string_view folder = start->path;; folder = path::parent(folder)) {
    for (const std::string_view name : {"pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"}) {
      if (const PytestConfig* config = recorder.footprints().pytest_config(path::join(folder, name))) return config;
    }
    if (folder.empty()) return nullptr;
  }
}

}  // namespace

void run_pytest(Recorder& recorder, const Call& call) {
  if (has(call.words, "--version")) return;
  const Strings operands = call.operands(pytest_valued_options);
  std::vector<Located> targets;
  for (const std::string& operand : operands) {
    if (auto target = recorder.locate(call, operand.substr(0, operand.find("::")))) {
      if (target->path.empty() || recorder.tree().is_directory(target->path) ||
          path::extension(target->path) == ".py") {
        targets.push_back(std::move(*target));
      }
    } else if (!is_known(operand) && contains(known_prefix(operand), '/')) {
      // `tests/$SUITE` is somewhere under tests.
      const std::string_view prefix = known_prefix(operand);
      if (const auto folder = recorder.locate_folder(call, prefix.substr(0, prefix.rfind('/')))) {
        targets.push_back({folder->path, true});
      }
    }
  }
  const PytestConfig* config = pytest_config_for(recorder, call, targets);
  TestPattern pattern{.names = {"test_*.py", "*_test.py"}};
  if (config) {
    recorder.use(call, {config->path}, {.phrase = "runs `pytest`, which reads `{}`", .implied = true});
    if (!config->python_files.empty()) pattern.names = config->python_files;
    if (!contains(call.option("-o --override-ini").value_or(""), "addopts")) pattern.ignored = config->ignored;
  }
  pattern.names.emplace_back("conftest.py");
  for (const std::string& ignored : call.options("--ignore --ignore-glob --deselect")) {
    if (ignored.starts_with('*')) {
      pattern.ignored.push_back(ignored);
    } else if (const auto target = recorder.locate(call, ignored)) {
      pattern.ignored.push_back(target->path);
    }
  }
  const auto names_tests = [](const std::string& word) {
    return !is_known(word) || contains_any(word, "/.") || contains(word, "test");
  };
  const auto here = recorder.locate_folder(call, ".");
  if (targets.empty() && here &&
      std::ranges::none_of(operands, [&](auto& word) { return is_known(word) && names_tests(word); })) {
    // An unknown operand may be an option, or the tests to run instead.
    const bool guessed = here->guessed || std::ranges::any_of(operands, names_tests);
    if (config && path::parent(config->path) == here->path) {
      for (const std::string& testpath : config->testpaths) targets.push_back({testpath, guessed});
    }
    if (targets.empty()) targets.push_back({here->path, guessed});
  }
  for (const Located& target : targets) run_tests_at(recorder, call, target, pattern);
}

void run_unittest(Recorder& recorder, const Call& call) {
  Strings operands = call.operands("-s --start-directory -p --pattern -t --top-level-directory -k");
  if (operands.empty() || operands.front() == "discover") {
    const std::string start = call.option("-s --start-directory").value_or(operands.size() > 1 ? operands[1] : ".");
    const std::string names = call.option("-p --pattern").value_or(operands.size() > 2 ? operands[2] : "test*.py");
    const auto folder = recorder.locate_folder(call, start);
    if (folder) run_tests_at(recorder, call, *folder, {.names = {replace_all(names, unknown_text, "*")}});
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
