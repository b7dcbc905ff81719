#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "base/regex.h"
#include "base/text.h"
#include "support/catch.h"

namespace willrun {
namespace {

/// In the order of lib/CMakeLists.txt.
Strings modules_in_order() {
  Strings modules;
  for (const std::string_view target : split_words(WILLRUN_MODULES)) modules.emplace_back(after(target, '_'));
  return modules;
}

Strings includes_against_order(const std::string& module, std::string_view source) {
  static const Regex include(R"re(#\s*include\s*["<](([^/">]+)/[^">]+))re");
  const Strings modules = modules_in_order();
  Strings wrong;
  for (const Regex::Match& match : include.find_all(source)) {
    const auto included = std::ranges::find(modules, match[2]);
    const bool is_later = included != modules.end() && included > std::ranges::find(modules, module);
    if (is_later || contains(match[1], "..")) wrong.emplace_back(match[1]);
  }
  return wrong;
}

}  // namespace

TEST_CASE("an include of a later module is against the order", "[layout]") {
  const std::string source = "#include <fmt/format.h>\n#include \"base/text.h\"\n#include \"views/plan.h\"\n";
  CHECK(includes_against_order("yaml", source) == Strings{"views/plan.h"});
  CHECK(includes_against_order("views", source).empty());
  CHECK(includes_against_order("yaml", "#include \"../views/plan.h\"") == Strings{"../views/plan.h"});
}

TEST_CASE("no two files of the project differ only in case", "[layout]") {
  std::set<std::string> seen;
  for (const char* folder :
       {"cli", "cmake", "docs", "fuzz", "lib", "packaging", "rules", "scripts", "testdata", "tests"}) {
    for (const auto& file :
         std::filesystem::recursive_directory_iterator(std::filesystem::path(WILLRUN_SOURCE_DIR) / folder)) {
      INFO(file.path());
      REQUIRE(seen.insert(to_lower(file.path().string())).second);
    }
  }
}

TEST_CASE("no module includes a later one", "[layout]") {
  const std::filesystem::path root = WILLRUN_SOURCE_DIR;
  for (const std::string& module : modules_in_order()) {
    const auto folder = std::filesystem::exists(root / "lib" / module) ? root / "lib" / module : root / module;
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      if (!file.is_regular_file()) continue;
      std::ostringstream source;
      source << std::ifstream(file.path()).rdbuf();
      INFO(file.path());
      const Strings wrong = includes_against_order(module, source.str());
      CAPTURE(wrong);
      CHECK(wrong.empty());
    }
  }
}

}  // namespace willrun
