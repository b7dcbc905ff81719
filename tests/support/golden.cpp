#include "support/golden.h"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "support/command.h"

namespace willrun {
namespace {

std::filesystem::path testdata() { return std::filesystem::path(WILLRUN_SOURCE_DIR) / "testdata"; }

void commit_copy(const std::filesystem::path& folder, const Scratch& repository) {
  using Copy = std::filesystem::copy_options;
  std::filesystem::copy(folder, repository.path(), Copy::recursive | Copy::overwrite_existing);
  repository.commit();
}

}  // namespace

Strings golden_names() {
  Strings names;
  for (const auto& entry : std::filesystem::directory_iterator(testdata())) {
    if (entry.path().extension() == ".golden") names.push_back(entry.path().stem().string());
  }
  sort_unique(names);
  return names;
}

GoldenCase::GoldenCase(const std::string& name) : transcript_(testdata() / (name + ".golden")) {
  std::ostringstream text;
  text << std::ifstream(transcript_, std::ios::binary).rdbuf();
  expected_ = text.str();
  commit_copy(testdata() / name, repository_);
  if (const auto change = testdata() / (name + ".change"); std::filesystem::exists(change)) {
    repository_.git({"switch", "--quiet", "--create", "topic"});
    commit_copy(change, repository_);
  }
}

std::string GoldenCase::actual() const {
  constexpr std::string_view prompt = "$ willrun ";
  Strings runs;
  for (const std::string_view line : split_lines(expected_)) {
    if (!line.starts_with(prompt)) continue;
    const auto words = split_words(line.substr(prompt.size()));
    const CommandResult result = run_willrun(repository_.path(), {words.begin(), words.end()});
    runs.push_back(fmt::format("{}\n{}{}[exit {}]\n", line, result.errors, result.output, result.status));
  }
  return join(runs, "\n");
}

void GoldenCase::rewrite() const { std::ofstream(transcript_, std::ios::binary) << actual(); }

}  // namespace willrun
