#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/version.h"
#include "fuzz/targets.h"
#include "glob/glob.h"
#include "support/catch.h"

namespace willrun {
namespace {

/// Gives the number of inputs.
int replay_folder(const std::string& folder, void (*target)(std::string_view)) {
  const std::string path = WILLRUN_SOURCE_DIR "/fuzz/" + folder;
  if (!std::filesystem::exists(path)) return 0;
  int inputs = 0;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    INFO(entry.path().string());
    std::ostringstream bytes;
    bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
    CHECK_NOTHROW(target(bytes.str()));
    ++inputs;
  }
  return inputs;
}

TEST_CASE("every fuzz seed and kept crash upholds its target's invariants", "[fuzz]") {
  const std::pair<std::string, void (*)(std::string_view)> targets[] = {
      {"expression", fuzz::expression}, {"glob", fuzz::glob}, {"shell", fuzz::shell},
      {"version", fuzz::version},       {"yaml", fuzz::yaml}, {"repository", fuzz::repository},
  };
  for (const auto& [name, target] : targets) {
    CHECK(replay_folder("seeds/" + name, target) > 0);
    replay_folder("crashes/" + name, target);
  }
}

TEST_CASE("the byte that stands for a hidden dot is no dot in a pattern", "[fuzz]") {
  CHECK(Glob::filter("\x02").matches("\x02") == Verdict::yes);
  CHECK(Glob::filter("\x02").matches(".") == Verdict::no);
  CHECK(Glob::shell_style("\x02").matches("\x02") == Verdict::yes);
  CHECK(Glob::shell_style("\x02", {.dotfiles = false}).matches(".") == Verdict::maybe);
}

TEST_CASE("a glob with too many brackets or too much expanded text is undecided", "[fuzz]") {
  for (const char opener : {'{', '(', '['}) {
    CHECK(Glob::shell_style(std::string(64, opener)).matches(std::string(64, opener)) == Verdict::yes);
    CHECK(Glob::shell_style("{1..256}" + std::string(4'000, opener)).matches("1") == Verdict::maybe);
  }
  CHECK(Glob::shell_style("{1..256}" + std::string(100, '?')).matches("1") == Verdict::no);
  CHECK(Glob::shell_style("{1..256}" + std::string(4'000, '?')).matches("1") == Verdict::maybe);
}

TEST_CASE("brackets that are never closed match themselves", "[fuzz]") {
  const std::string pattern = "*" + std::string(1'000, '[') + "\\]";
  CHECK(wildcard_match(pattern, std::string(1'500, '[') + "]"));
  CHECK_FALSE(wildcard_match(pattern, std::string(1'500, '[')));
  CHECK(wildcard_match("*[ab][c", "a[xb[c"));
  CHECK(wildcard_match("[[:alpha:]", "[p"));
}

TEST_CASE("an epoch needs its number", "[fuzz]") {
  CHECK_FALSE(Version::parse("!2").has_value());
  CHECK(Version::parse("3!2").value().epoch == 3);
}

TEST_CASE("a range with too many bounds inside a series is undecided", "[fuzz]") {
  const auto admits_with_bounds = [](std::size_t bounds) {
    return admits_series(join(Strings(bounds, ">=1"), ","), {.release = {1}}, Scheme::pep440);
  };
  CHECK(admits_with_bounds(32) == Verdict::yes);
  CHECK(admits_with_bounds(2'000) == Verdict::maybe);
}

}  // namespace
}  // namespace willrun
