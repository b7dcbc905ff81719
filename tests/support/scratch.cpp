#include "support/scratch.h"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <mutex>
#include <sstream>
#include <stdexcept>

#include "base/lists.h"
#include "os/process.h"

#ifdef __APPLE__
extern "C" char** environ;
#endif

namespace willrun {
namespace {

void assign_variable(const std::string& name, const std::optional<std::string>& value) {
  value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
}

void isolate_git() {
  Strings inherited;
  for (char** variable = environ; *variable; ++variable) inherited.emplace_back(before(*variable, '='));
  for (const std::string& name : inherited) {
    if (name.starts_with("GIT_") && name != "GIT_EXEC_PATH") assign_variable(name, std::nullopt);
  }
  assign_variable("GIT_CONFIG_GLOBAL", "/dev/null");
  assign_variable("GIT_CONFIG_NOSYSTEM", "1");
  // git looks here for the user's ignore and attribute files even without a configuration.
  assign_variable("XDG_CONFIG_HOME", "/dev/null");
  assign_variable("GIT_CEILING_DIRECTORIES", std::filesystem::temp_directory_path().string());
  for (const std::string role : {"GIT_AUTHOR", "GIT_COMMITTER"}) {
    assign_variable(role + "_NAME", "test");
    assign_variable(role + "_EMAIL", "test@example.invalid");
    assign_variable(role + "_DATE", "2024-03-05T12:00:00Z");
  }
}

}  // namespace

Scratch::Scratch() {
  static std::once_flag isolated;
  std::call_once(isolated, isolate_git);
  std::string pattern = (std::filesystem::temp_directory_path() / "willrun-test-XXXXXX").string();
  if (!mkdtemp(pattern.data())) throw std::runtime_error("cannot create " + pattern);
  path_ = std::filesystem::canonical(pattern);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void Scratch::write(const std::string& file, std::string_view text) const {
  std::filesystem::create_directories((path_ / file).parent_path());
  if (!(std::ofstream(path_ / file, std::ios::binary) << text)) throw std::runtime_error("cannot write " + file);
}

void Scratch::symlink(const std::string& file, const std::string& target) const {
  std::filesystem::create_directories((path_ / file).parent_path());
  std::filesystem::create_symlink(target, path_ / file);
}

std::string Scratch::read(const std::string& file) const {
  const std::ifstream stream(path_ / file, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot read " + file);
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

void Scratch::remove(const std::string& file) const { std::filesystem::remove_all(path_ / file); }

std::string Scratch::git(const Strings& arguments) const {
  Strings command{"git", "-C", path_.string(), "-c", "maintenance.auto=false"};
  append(command, arguments);
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw std::runtime_error(join(command, " ") + ": " + result.errors);
  return std::string(trim(result.output));
}

std::string Scratch::commit(const std::string& message) const {
  git({"add", "--all"});
  git({"commit", "--quiet", "--allow-empty", "--message", message});
  return git({"rev-parse", "HEAD"});
}

ScopedVariable::ScopedVariable(std::string name, const std::optional<std::string>& value) : name_(std::move(name)) {
  if (const char* previous = std::getenv(name_.c_str())) previous_ = previous;
  assign_variable(name_, value);
}

ScopedVariable::~ScopedVariable() { assign_variable(name_, previous_); }

}  // namespace willrun
