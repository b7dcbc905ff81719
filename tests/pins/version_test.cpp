#include "base/version.h"

#include "pins/sources.h"
#include "support/catch.h"

namespace willrun {
namespace {

void check_ascending(std::string_view versions, Scheme scheme) {
  const auto texts = split_words(versions);
  for (std::size_t index = 1; index < texts.size(); ++index) {
    CAPTURE(texts[index - 1], texts[index]);
    CHECK(Version::parse(texts[index - 1], scheme).value() < Version::parse(texts[index], scheme).value());
  }
}

struct RangeCase {
  std::string_view range;
  std::string_view inside;
  std::string_view outside;
};

void check_ranges(std::initializer_list<RangeCase> cases, Scheme scheme, decltype(&admits_series) admits) {
  for (const RangeCase& row : cases) {
    for (const Verdict expected : {Verdict::yes, Verdict::no}) {
      for (const std::string_view text : split_words(expected == Verdict::yes ? row.inside : row.outside)) {
        CAPTURE(row.range, text);
        CHECK(admits(row.range, Version::parse(text, scheme).value(), scheme) == expected);
      }
    }
  }
}

}  // namespace

TEST_CASE("versions sort as their scheme says", "[pins]") {
  check_ascending("1.9 2.dev3 2a1.dev1 2a1 2b2 2rc1 2 2.post1.dev1 2.post1 2.0.1 2.10 1!0.1", Scheme::pep440);
  check_ascending("0.9.0 1.0.0-2 1.0.0-11 1.0.0-beta 1.0.0-beta.3 1.0.0-beta.x 1.0.0-rc.1 v1.0.0", Scheme::semver);
  CHECK(Version::parse("V1.0-ALPHA.2+cpu") == Version::parse("1.0.0a2"));
  CHECK(Version::parse("1.0-3") == Version::parse("1.post3"));
  for (const auto* text : {"", "main", "1.", "1.x", "1!", "3.13t", "99999999999999999999999"})
    CHECK_FALSE(Version::parse(text));
}

TEST_CASE("PEP 440 specifiers", "[pins]") {
  check_ranges({{">= 1.2, <2", "1.2 1.9.9 1.5rc1", "1.1 2 2.0.0rc1 2.1.dev20260101"},
                {"<2rc2", "2rc1", "2rc2"},
                {">1.4", "1.4.1", "1.4 1.4.post1 1.4+cpu"},
                {"~=1.4.2", "1.4.2 1.4.9", "1.4.1 1.5"},
                {"~=1.4", "1.4 1.9", "2.0"},
                {"==1.4.*,!=1.4.3", "1.4 1.4.7", "1.4.3 1.40"},
                {"==2.1", "2.1.0 2.1+cpu", "2.1.1"}},
               Scheme::pep440, admits);
  check_ranges({{">=3.9.2,<3.12", "3.9 3.11 3", "3.8 3.12"}, {">3.9.1,<3.9.3", "3.9", "3.10"}}, Scheme::pep440,
               admits_series);
  CHECK(admits(">=what", *Version::parse("1"), Scheme::pep440) == Verdict::maybe);
}

TEST_CASE("npm ranges", "[pins]") {
  check_ranges({{"^1.2.3", "1.2.3 1.9.0", "1.2.2 2.0.0"},
                {"^0.2.3", "0.2.9", "0.3.0"},
                {"^0.0.3", "0.0.3", "0.0.4"},
                {"~1.2", "1.2.9", "1.3.0"},
                {"1.x || >= 3.1 <4", "1.5.0 3.1.0", "2.0.0 4.0.0"},
                {"1.2 - 2.3", "1.2.0 2.3.9", "2.4.0"},
                {">1", "2.0.0", "1.9.0"},
                {"*", "0.0.1", ""}},
               Scheme::semver, admits);
  CHECK(admits("workspace:*", *Version::parse("1"), Scheme::semver) == Verdict::maybe);
}

TEST_CASE("commands name what they pin", "[pins]") {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"pip install Ruamel.YAML[jinja2]==0.18.1 six>=1 wheel", "ruamel-yaml 0.18.1"},
      {"pip uninstall six==1.0", ""},
      {"pip install six==1.\x01", ""},
      {"uv pip install torch==2.4.0+cu\x01", "torch 2.4.0"},
      {"conda create -n env python=3.11 conda-forge::cmake==3.27.1=h1", "python 3.11, cmake 3.27.1"},
      {"npm install -g @scope/tool@4.1.0 other@latest", "@scope/tool 4.1.0"},
      {"cargo install --locked cargo-deny --version 0.14.2", "cargo-deny 0.14.2"},
      {"docker pull docker.io/library/postgres:16.1-alpine", "postgres 16.1-alpine"},
      {"docker pull localhost:5000/app", ""},
      {"curl -O https://example.com/kit/4.2/kit_sdk_ubuntu22_4.2.0.dev20260101_x86_64.tgz", "kit 4.2.0.dev20260101"},
      {"wget https://example.com/acme/zap/archive/refs/tags/v1.4.tar.gz", "zap 1.4"},
      {"wget https://example.com/acme/zap/releases/download/v2.0/zap-ubuntu-22.04.zip", "zap 2.0"},
      {"curl http://127.0.0.1:8000/health", ""},
  };
  for (const auto& [command, expected] : cases) {
    const auto words = split_words(command);
    Strings found;
    for (const pins::Pin& pin : pins::pins_in_command({words.begin(), words.end()}))
      found.push_back(join({pin.name, pin.version}, " "));
    CHECK(join(found, ", ") == expected);
  }
}

}  // namespace willrun
