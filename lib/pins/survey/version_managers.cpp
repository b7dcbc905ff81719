// The runtimes that commands such as `pyenv install 3.12` and `cargo +1.85` ask for.
#include <array>

#include "base/regex.h"
#include "pins/survey/parts.h"

namespace willrun::pins {

void read_version_managers(const SurveyedFile& file, std::vector<Pin>& into) {
  using Manager = std::pair<std::string_view, std::string_view>;
  // Each pattern ends where the versions start.
  constexpr auto managers = std::to_array<Manager>({
      {"python", R"((?:pyenv (?:install|global|local|shell)|uv(?:\.exe)? python (?:install|pin))(?: +-[\w-]+)* +)"},
      {"python", R"((?:uvx?|pipx)(?:\.exe)? (?:[^|;&]*? )?(?:-p|--python)[ =])"},
      {"node", R"((?:nvm|fnm) (?:install|use|alias default)(?: +-[\w-]+)* +)"},
      {"ruby", R"((?:rbenv|rvm) (?:install|global|local|use)(?: +-[\w-]+)* +)"},
      {"rust", R"((?:rustup (?:(?:toolchain )?install|default|override set|update|run) +|cargo \+))"},
      {"rust", R"((?:rustup|default)[^|;&]*?-toolchain[ =])"},
  });
  static const Regex telling(R"(env |uv|pipx|[nr]vm |fnm |rustup|cargo \+|-toolchain)");
  if (!file.sets_up || file.syntax == SurveyedFile::Syntax::python) return;
  for (const std::string_view line : file.lines) {
    if (!telling.found_in(line)) continue;
    for (const auto& [runtime, command] : managers) {
      const Regex& pattern = Regex::cached(
          std::string(R"(\b)").append(command).append(R"(((?:["']?(?:v?\d|nightly-\d)[\w.-]*["']?(?: +|$|[;)]))+))"));
      for (const Regex::Match& match : pattern.find_all(line)) {
        for (const std::string_view version : split_words(match[1], " \"';)")) {
          if (auto pin = value_pin(runtime, file.span_of(version))) into.push_back(std::move(*pin));
        }
      }
    }
  }
}

}  // namespace willrun::pins
