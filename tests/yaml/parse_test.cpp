#include "yaml/parse.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "support/catch.h"

namespace willrun {
namespace {

std::string place_of_part(const yaml::Node& scalar, std::string_view part) {
  const Span span = scalar.scalar.locate(scalar.text().find(part), part.size());
  return fmt::format("{}:{} {}", span.line(), span.position().column, span.text());
}

Lines yaml_problems(const std::string& text) {
  const SourceFile file("a.yml", text);
  Lines lines;
  for (const Problem& problem : yaml::parse(file).problems) {
    lines.push_back(fmt::format("{}: {}", problem.span.line(), problem.message));
  }
  return lines;
}

}  // namespace

TEST_CASE("a part of a scalar is located in the file, in every style", "[yaml]") {
  struct Case {
    std::string written;
    std::string value;
    std::string place;
  };
  const std::vector<Case> cases{
      {"one here", "one here", "1:8 here"},
      {"one  \n  two\n\n  here", "one two\nhere", "4:3 here"},
      {"'it''s\n   here'", "it's here", "2:4 here"},
      {R"("\"\u00e9\t here")", "\"\xC3\xA9\t here", "1:16 here"},
      {"\"one \\\n  \\ here\"", "one  here", "2:5 here"},
      {"| # why\n\n  one\n    \n     here", "\none\n  \n   here\n", "5:6 here"},
      {"|2-\n    one\n  here", "  one\nhere", "3:3 here"},
      {">\n  one\n  two\n\n  three\n   four\n  here", "one two\nthree\n four\nhere\n", "7:3 here"},
  };
  for (const Case& each : cases) {
    for (const bool windows : {false, true}) {
      const auto saved = [&](const std::string& text) { return windows ? replace_all(text, "\n", "\r\n") : text; };
      const SourceFile file("a.yml",
                            std::string(windows ? byte_order_mark : "") + saved("k: " + each.written + "\nz: 1\n"));
      CAPTURE(each.written, windows);
      const yaml::Document document = yaml::parse(file);
      CHECK(document.root["k"].text() == each.value);
      CHECK(document.root["k"].span.text() == saved(each.written));
      CHECK(place_of_part(document.root["k"], "here") == each.place);
    }
  }
}

TEST_CASE("spans leave out anchors and comments", "[yaml]") {
  const SourceFile file("a.yml", R"(list: &l [a, {b: c}, ] # note
empty:   # nothing
null: ~
block: &b
  - x
  -
  - y: 'z'  # last

copy: *l
)");
  const yaml::Node root = yaml::parse(file).root;
  CHECK(root["list"].span.text() == "[a, {b: c}, ]");
  CHECK(root["list"].items.at(1).span.text() == "{b: c}");
  CHECK(root["empty"].span == Span::of(file, file.line_start(2) + 6));
  CHECK(root["null"].span.text() == "~");
  CHECK(root["block"].span.text() == "- x\n  -\n  - y: 'z'");
  CHECK(root["block"].items.at(1).span == Span::of(file, file.line_start(6) + 3));
  CHECK(root["copy"].span == root["list"].span);
  CHECK(root["copy"].alias.text() == "*l");
  CHECK(root["absent"]["deeper"].is_null());
}

TEST_CASE("YAML inside a scalar is placed in the outer file", "[yaml]") {
  const SourceFile file("a.yml", "filters: |\n  docs:\n    - 'manual/**'\n");
  const yaml::Node inner = yaml::parse(yaml::parse(file).root["filters"].scalar).root;
  CHECK(place_of_part(inner["docs"].items.at(0), "manual/**") == "3:8 manual/**");
}

TEST_CASE("a YAML problem names its cause and its line", "[yaml]") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a:\n\tb: 1\n", "2: this line is indented with a tab"},
      {"a:\n  - !docs/**\n  - b\n", "2: YAML reads `!docs/**` as a tag, because it starts with `!`"},
      {"a: 1\nif: !cancelled()\n", "2: YAML reads `!cancelled()` as a tag, because it starts with `!`"},
      {"if: !contains(a, 'b')\n", "1: YAML reads `!contains(a` as a tag, because it starts with `!`"},
      {"a:\n  - *.js\n", "2: YAML reads `*.js` as an alias, and no anchor has that name"},
      {"a: [x, *]\n", "1: YAML reads `*` as an alias, and no anchor has that name"},
      {"a: 1\nb: \"open\nc: 2\n", "2: this quote is not closed"},
      {"a: 1\nb: 'open\nc: 2", "2: this quote is not closed"},
      {"a:\n  - \"open\n  - \"next\"\n", "2: this quote is not closed"},
      {"a: 1\nrun: echo a: b\n", "2: YAML does not expect a `:` here"},
      {std::string("\xFF\xFEo\0n\0", 6), "1: the file is encoded as UTF-16"},
      {"a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> topic\n", "2: the file holds merge-conflict markers"},
      {"a: 1\n---\nb: 2\n", "2: a second YAML document starts here"},
      {"version: >=3.10\n", "1: text follows a `|` or `>` on the same line"},
      {",\n", "1: this text belongs to no key or list"},
      {"key: 1\nKEY: 2\n", "2: duplicate key `KEY`"},
      {"a: &a {x: 1}\nb:\n  <<: *a\n", "3: GitHub does not support the merge key `<<`"},
      {"a: {{ b }}\n", "1: a key must be plain text"},
      {"a: &r [*r]\n", "1: this alias is inside the value that it names"},
      {std::string(2000, '[') + std::string(2000, ']'), "1: values are nested more than 50 levels deep"},
      {std::string(limits::workflow_bytes + 1, '#'), "1: the file is larger than 1 MiB"},
  };
  for (const auto& [text, problem] : cases) CHECK(yaml_problems(text) == Lines{problem});
  CHECK(yaml_problems("---\na: !!str 1\nb: &x \"!\"\n---\n").empty());
}

TEST_CASE("aliases expand within a budget", "[yaml]") {
  const auto doubling = [](const std::string& seed) {
    std::string text = "[&n0 " + seed;
    for (int i = 1; i < 40; ++i) text += fmt::format(", &n{0} [*n{1}, *n{1}]", i, i - 1);
    return text + "]";
  };
  CHECK(yaml_problems(doubling("x")) == Lines{"1: the file has more than 200000 values once its aliases are expanded"});
  CHECK(yaml_problems(doubling(std::string(9000, 'x'))) ==
        Lines{"1: the file is larger than 4 MiB once its aliases are expanded"});
}

}  // namespace willrun
