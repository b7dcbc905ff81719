#include <fmt/format.h>

#include <random>

#include "expr/fixed_context.h"
#include "support/catch.h"

namespace willrun {
namespace {

using ExpressionTable = std::vector<std::pair<std::string, std::string>>;

expr::Value partial_string(std::string_view text) { return expr::Value::string(replace_all(text, "?", unknown_text)); }

FixedContext sample_context() {
  using expr::Value;
  const Value job = Value::object(
      {{"result", Value::one_of({Value::string("success"), Value::string("skipped")})}, {"outputs", Value::unknown()}});
  return FixedContext(Value::object({{"u", Value::unknown()},
                                     {"ref", partial_string("refs/pull/?/merge")},
                                     {"needs", Value::object({{"lint", job}, {"build", job}})},
                                     {"github", *expr::from_json("{event_name: 'push', files: ['A.c', 'é.h']}")}}));
}

std::string shown_value(const expr::Value& value) {
  Strings alternatives;
  for (const expr::Value& one : value.alternatives()) alternatives.push_back(shown_value(one));
  if (!alternatives.empty()) return join(alternatives, " or ");
  if (value.kind() == expr::Value::Kind::unknown) return fmt::format("truthy: {}", name_of(value.truthy()));
  return replace_all(value.text(), unknown_text, "?");
}

std::string outcome_of_expression(std::string_view source) {
  FixedContext context = sample_context();
  const expr::Parsed parsed = expr::parse_condition(source, context.vocabulary());
  if (parsed.error) return fmt::format("{}; {}", parsed.error->message, parsed.error->help);
  const expr::Result result = expr::evaluate(parsed.root, context);
  return result.error.empty() ? shown_value(result.value) : result.error;
}

void check_expressions(const ExpressionTable& table) {
  for (const auto& row : table) {
    INFO(row.first.substr(0, 200));
    CHECK(outcome_of_expression(row.first) == row.second);
  }
}

std::string repeated_source(std::string_view piece, int times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

std::string random_expression(std::mt19937& random, int depth) {
  static const auto leaves = split_words("u p c u p c list '' 'a' 'AB' '1' '{0}' 0 1 null true false NaN");
  static const auto forms = split(
      "(@ && @);(@ || @);(@ && @ || @);(@ == @);(@ != @);(@ < @);(@ >= @);!@;contains(@, @);startsWith(@, @);"
      "endsWith(@, @);format('a{0}{1}', @, @);format(@, @);join(@, @);toJSON(@);fromJSON(@);(@)[@];(@).*;"
      "(@).*.a;case(@ == @, @, @)",
      ';');
  if (depth == 0 || random() % 5 == 0) return std::string(leaves[random() % leaves.size()]);
  std::string text;
  for (const char c : forms[random() % forms.size()])
    text += c == '@' ? random_expression(random, depth - 1) : std::string(1, c);
  return text;
}

/// Whether `real` is among the values that `claim` allows.
bool claim_allows(const expr::Value& claim, const expr::Value& real) {
  if (agreement(claim.truthy(), real.truthy()) != claim.truthy()) return false;
  if (text_equals(claim.text(), real.text()) == Verdict::no) return false;
  if (claim.is_known()) return claim == real;
  if (claim.kind() != expr::Value::Kind::unknown) return claim.kind() == real.kind();
  const auto allows = [&](const expr::Value& one) { return claim_allows(one, real); };
  return claim.alternatives().empty() || std::ranges::any_of(claim.alternatives(), allows);
}

FixedContext context_with(const expr::Value& u, const expr::Value& p, const expr::Value& c) {
  const expr::Value list = expr::Value::array({expr::Value::object({{"a", c}}), p, u});
  return FixedContext(expr::Value::object({{"u", u}, {"p", p}, {"c", c}, {"list", list}}));
}

}  // namespace

TEST_CASE("known values follow GitHub's conversions", "[expr]") {
  check_expressions({
      {"GitHub['Event_Name'] == 'PUSH'", "true"},
      {"'true' == true", "false"},
      {"github.missing.deeper == ''", "true"},
      {"!'a' == false", "true"},
      {"'0x10' == 16 && 'it''s'", "it's"},
      {"contains(github.files, 'a.C') && contains(github.files, 'É.H')", "true"},
      {"contains(github.files, 'A')", "false"},
      {"'ı' == 'I'", "false"},
      {"'b' > 'A' && '10' < '9' && 10 > '9'", "true"},
      {"join(fromJSON('[{\"a\":1},{},{\"a\":2.50}]').*.a, '+')", "1+2.5"},
      {"format('{{{0}}} {1}', 1e15, -0)", "{1E+15} 0"},
      {"toJSON(github.files)", "[\n  \"A.c\",\n  \"é.h\"\n]"},
      {"case(false, 1, github.files[1] == 'é.h', 2, 3)", "2"},
  });
}

TEST_CASE("unknowns decide only what depends on them", "[expr]") {
  check_expressions({
      {"u && false", "truthy: no or false"},
      {"!(u && false)", "true"},
      {"!(u || true)", "false"},
      {"u && 'a' || 'b'", "a or b"},
      {"(u || 'x') == ''", "false"},
      {"u == 1", "true or false"},
      {"ref == 'refs/heads/main'", "false"},
      {"ref == 'REFS/pull/7/merge'", "true or false"},
      {"ref == null", "false"},
      {"startsWith(ref, 'refs/PULL/') && endsWith(ref, '/merge') && contains(ref, 'pull')", "true"},
      {"startsWith(ref, 'refs/tags/')", "false"},
      {"format('{0}-{1}', 'ci', u)", "ci-?"},
      {"format('ci/{0}.sh', u && 'a' || 'b')", "ci/a.sh or ci/b.sh"},
      {"join(needs.*.result)", "?,?"},
      {"contains(needs.*.result, 'failure')", "false"},
      {"contains(needs.*.result, 'skipped')", "true or false"},
      {"contains(needs.*.outputs.x, 'a')", "true or false"},
      {"fromJSON(u && '[1]' || '[1, 2]')[0]", "1"},
      {"case(u, 1, u, 2, u, 3, u, 4, u, 5, u, 6, u, 7, 8) < 9", "true"},
      {"case(u, 1, u, 2, u, 3, u, 4, u, 5, u, 6, u, 7, u, 8, 9)", "truthy: yes"},
  });
}

TEST_CASE("only a failure that GitHub is sure to reach is reported", "[expr]") {
  check_expressions({
      {"fromJSON('') || u", "`fromJSON` is given empty text; add a default, as in `|| '[]'`"},
      {"u && fromJSON('')", "truthy: maybe"},
      {"false && fromJSON('')", "false"},
      {"format('x', fromJSON(''))", "x"},
      {"format('{1}', u)", "the format string `{1}` uses `{1}`, but is given 1 value"},
      {"format('{', u)", "the format string `{` has a stray brace; double a brace to keep it as text"},
      {"case('yes', 1, 2)", "argument 1 of `case` must be true or false; compare it with something"},
  });
}

TEST_CASE("operands are read unless they are certainly skipped", "[expr]") {
  FixedContext context = sample_context();
  expr::evaluate(expr::parse("u.a && ref && false && u.b || GitHub.Event_Name || u.c", context.vocabulary()).root,
                 context);
  CHECK(context.asked == Lines{"u.a", "ref", "github.event_name"});
}

TEST_CASE("syntax errors say what to change", "[expr]") {
  check_expressions({
      {"u == \"a b\"", "strings in an expression take single quotes; write `'a b'`"},
      {"secrets.x", "the `secrets` context is not available here; here you can use `u`, `ref`, `needs` and `github`"},
      {"githb.ref", "there is no context named `githb`; did you mean `github`?"},
      {"u == True", "there is no context named `True`; write `true` in lower case"},
      {"startWith(u, 'a')", "there is no function named `startWith`; did you mean `startsWith`?"},
      {"hashFiles('a')", "`hashFiles()` is not available here; call it in a step"},
      {"contains(u)", "`contains` takes 2 arguments, but is given 1; add what is missing"},
      {"u = 1", "`=` is not a name, a number or an operator; write `==`"},
      {"u and u", "expected an operator, but found `and`; write `&&`"},
      {"(u", "the expression ends after `u`; add `)`"},
      {"${{ u", "this `${{` is never closed; add `}}`"},
      {"${{ }}", "this `${{ }}` is empty; remove it; GitHub reads it even in a script's comment"},
  });
}

TEST_CASE("input past the limits is refused", "[expr]") {
  const std::string too_deep = "the expression nests more than 50 levels deep; split it into smaller ones";
  check_expressions({
      {repeated_source("!", 49) + "false", "true"},
      {repeated_source("!", 20'000) + "u", too_deep},
      {"u" + repeated_source(".a", 10'000), too_deep},
      {"u" + repeated_source("==u", 6'000), too_deep},
      {repeated_source("(", 20'000), "the expression nests more than 100 levels deep; split it into smaller ones"},
      {repeated_source("0||", 6'000) + "7", "7"},
      {repeated_source("0||", 7'000) + "7",
       "the expression is longer than 21000 characters; split it into smaller ones"},
      {repeated_source("${{ u }}", 100'000),
       "text that holds an expression may be at most 21000 characters long; pass the values through `env`, or move the "
       "text to a file"},
      {repeated_source("toJSON(", 40) + "''" + repeated_source(")", 40),
       "the text that this builds takes more than 1 MiB"},
  });
  CHECK_FALSE(expr::from_json(repeated_source("[", 100'000)).has_value());
}

TEST_CASE("conditions and templates", "[expr]") {
  check_expressions({
      {" \n", "true"},
      {" ${{ false }}\n", "false"},
      {"${{ false }} && ${{ 1 == 2 }} {x}", "false && false {x}"},
      {"${{ contains('}}', '}') }}", "true"},
  });
  FixedContext context = sample_context();
  const expr::Vocabulary vocabulary = context.vocabulary();
  CHECK(expr::calls_status_function(expr::parse("u && !Cancelled()", vocabulary).root));
  CHECK_FALSE(expr::calls_status_function(expr::parse("u.always == 'always()'", vocabulary).root));

  const auto filled = [&](std::string_view text) {
    return expr::evaluate(expr::parse_template(text, vocabulary), context).value;
  };
  CHECK(filled("${{ github.files }}").items().size() == 2);
  CHECK(shown_value(filled("a ${{ u }} ${{ 1 }}")) == "a ? 1");
  CHECK(shown_value(filled("sh ${{ format('ci/{0}.sh', u && 'a' || 'b') }}")) == "sh ci/?.sh");

  const expr::Template text = expr::parse_template("x ${{ (u || u) && Needs.a['B'].* }}", vocabulary);
  const expr::Node& root = text.holes.at(0).expression;
  CHECK(text.text.substr(root.offset, root.length) == "(u || u) && Needs.a['B'].*");
  const expr::Node& reference = root.operands.at(1).operands.at(0);
  CHECK(text.text.substr(reference.offset, reference.length) == "Needs.a['B']");
  CHECK(reference.reference.key == "needs.a.b");
  CHECK(reference.reference.spelling == "Needs.a.B");
  CHECK(expr::parse_template("ab ${{ 1 + 2 }}", vocabulary).error.value().offset == 9);
}

TEST_CASE("JSON is read as leniently as the runner reads it", "[expr]") {
  const ExpressionTable table = {
      {"{ include: [ { config: \"x\", shard: 1 }, ]}", R"({"include":[{"config":"x","shard":1}]})"},
      {"['a\"', /* b */ -1.5e1, // c\n null,]", R"(["a\"",-15,null])"},
      {R"({"a": 1, "a": "\u00e9\ud83d\ude00\n",})", R"({"a":"é😀\n"})"},
      {"[] trailing", "[]"},
  };
  for (const auto& row : table) {
    const std::string json = expr::to_json(expr::from_json(row.first).value());
    CHECK(replace_all(replace_all(json, "\n", ""), " ", "") == row.second);
  }
  for (const char* text : {"", "main", "[1 2]", "[1", "{a-b: 1}", "{a}", "{a:}", "'open", "\"\\q\"", "\"\\", "1.2.3"}) {
    INFO(text);
    CHECK_FALSE(expr::from_json(text).has_value());
  }
}

TEST_CASE("no value of an unknown contradicts what was claimed without it", "[expr]") {
  using expr::Value;
  const Value anything =
      *expr::from_json("[null, true, false, 0, 1, NaN, '', 'a', 'ab', '0', '[1]', [], ['a'], {a: 1}]");
  const Value::Array choices = {Value::string("ab"), Value::string(""), Value::number(1)};
  const Strings outlines = {"?", "a?", "?b", "1?", "[?]"};
  const Strings fillings = {"", "a", "B", "0", "1"};
  std::mt19937 random(7);
  int decided = 0;
  for (int round = 0; round < 4'000; ++round) {
    const std::string source = random_expression(random, 3);
    const std::string& outline = outlines[random() % outlines.size()];
    FixedContext vague = context_with(Value::unknown(), partial_string(outline), Value::one_of(choices));
    const expr::Parsed parsed = expr::parse(source, vague.vocabulary());
    REQUIRE_FALSE(parsed.error.has_value());
    const expr::Result claim = expr::evaluate(parsed.root, vague);
    decided += claim.value.truthy() == Verdict::maybe ? 0 : 1;
    for (int trial = 0; trial < 8; ++trial) {
      const Value& u = anything.items()[random() % anything.items().size()];
      const Value p = Value::string(replace_all(outline, "?", fillings[random() % fillings.size()]));
      const Value& c = choices[random() % choices.size()];
      FixedContext concrete = context_with(u, p, c);
      const expr::Result real = expr::evaluate(parsed.root, concrete);
      if (!real.error.empty() || (claim.error.empty() && claim_allows(claim.value, real.value))) continue;
      FAIL(source << " with u=" << expr::to_json(u) << " p=" << p.text() << " c=" << c.text() << " gave "
                  << shown_value(real.value) << ", not " << shown_value(claim.value) << claim.error);
    }
  }
  CHECK(decided > 1'500);
}

}  // namespace willrun
