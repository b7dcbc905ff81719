#include "support/golden.h"

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/manual/manual.h"
#include "rules/registry.h"
#include "support/catch.h"
#include "support/command.h"

namespace willrun {
namespace {

/// They are committed, so that a build need not run the program that it makes.
std::map<std::string, std::string> manual_files() {
  const cli::ProgramHelp program = cli::describe_program();
  const std::string folder = WILLRUN_SOURCE_DIR "/packaging/generated/willrun.";
  std::map<std::string, std::string> files{{folder + "1", cli::man_page(program)}};
  for (const char* shell : {"bash", "zsh", "fish"}) files[folder + shell] = cli::completions(program, shell);
  return files;
}

}  // namespace

TEST_CASE("the man page and the completions are those of today's commands", "[golden]") {
  for (const auto& [path, text] : manual_files()) {
    INFO(path << "; run scripts/rewrite-golden");
    std::ostringstream stored;
    stored << std::ifstream(path).rdbuf();
    CHECK(stored.str() == text);
  }
}

TEST_CASE("commands print what the golden transcripts hold", "[golden]") {
  const GoldenCase golden(GENERATE(from_range(golden_names())));
  INFO("if the change is meant, run scripts/rewrite-golden and read the diff");
  CHECK(golden.actual() == golden.expected());
}

TEST_CASE("every rule appears in a golden transcript", "[golden]") {
  std::string transcripts;
  for (const std::string& name : golden_names()) transcripts += GoldenCase(name).expected();
  for (const std::string& rule : rules::rule_names()) {
    INFO(rule);
    CHECK(contains(transcripts, fmt::format(" [{}]\n", rule)));
  }
}

// Hidden, so that only scripts/rewrite-golden runs it.
TEST_CASE("rewrite the golden transcripts and the generated docs", "[.rewrite-golden]") {
  for (const std::string& name : golden_names()) GoldenCase(name).rewrite();
  for (const auto& [path, text] : manual_files()) std::ofstream(path) << text;
  std::ofstream(WILLRUN_SOURCE_DIR "/docs/rules.md") << run_willrun(".", {"rules", "--format", "markdown"}).output;
  const char* schema_file = WILLRUN_SOURCE_DIR "/docs/willrun.schema.json";
  auto schema = nlohmann::ordered_json::parse(std::ifstream(schema_file));
  schema["definitions"]["rule"]["enum"] = rules::rule_names();
  std::ofstream(schema_file) << schema.dump(2) << '\n';
}

}  // namespace willrun
