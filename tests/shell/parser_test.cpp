#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "shell/syntax/syntax.h"
#include "support/catch.h"

namespace willrun::shell {
namespace {

/// Writes a tree on one line. Quoted parts are in `'`, and a word's parts are joined by `+`.
struct SyntaxOutline {
  template <typename Item>
  static std::string of(const std::vector<Item>& items, std::string_view separator = "; ") {
    Strings pieces;
    for (const Item& item : items) pieces.push_back(of(item));
    return join(pieces, separator);
  }

  static std::string of(const Word& word) { return of(word.parts, "+"); }
  static std::string of(const std::optional<Word>& index) { return index ? fmt::format("[{}]", of(*index)) : ""; }
  static std::string of(const WordPart& part) { return part.quoted ? fmt::format("'{}'", bare(part)) : bare(part); }

  static std::string bare(const WordPart& part) {
    using Kind = WordPart::Kind;
    if (part.kind == Kind::parameter) return of(*part.parameter);
    if (part.kind == Kind::substitution) return fmt::format("sub({})", of(part.commands));
    if (part.kind == Kind::process) return fmt::format("process{}({})", part.text, of(part.commands));
    if (part.kind == Kind::arithmetic) return fmt::format("math({})", of(part.expression));
    return part.kind == Kind::placeholder ? fmt::format("hole{}", part.placeholder) : part.text;
  }

  static std::string of(const Parameter& parameter) {
    if (parameter.name.empty()) return "unknown";
    std::string text = fmt::format("{}{}{}{}", parameter.length ? "length " : "", parameter.indirect ? "via " : "",
                                   parameter.name, of(parameter.index));
    if (!parameter.operation.empty()) text += fmt::format(" {} {}", parameter.operation, of(parameter.operands, ","));
    return fmt::format("var({})", text);
  }

  static std::string of(const Assignment::Element& element) { return of(element.key) + of(element.value); }

  static std::string of(const Assignment& assignment) {
    return fmt::format("{}({}{} {})", assignment.append ? "append" : "set", assignment.name, of(assignment.index),
                       assignment.elements ? fmt::format("<{}>", of(*assignment.elements, ",")) : of(assignment.value));
  }

  static std::string of(const Simple& simple) {
    Strings pieces{of(simple.assignments, " "), of(simple.words, " "), of(simple.declarations, " ")};
    std::erase(pieces, "");
    return join(pieces, " ");
  }

  static std::string of(const Pipeline& pipeline) {
    return fmt::format("{}({})", pipeline.negated ? "not" : "pipe", of(pipeline.stages));
  }

  static std::string of(const AndOr& chain) {
    std::string text = of(chain.operands[0]);
    for (std::size_t index = 0; index < chain.is_and.size(); ++index) {
      text += fmt::format(" {} {}", chain.is_and[index] ? "AND" : "OR", of(chain.operands[index + 1]));
    }
    return text;
  }

  static std::string of(const While& loop) {
    return fmt::format("{}({}: {})", loop.until ? "until" : "while", of(loop.condition), of(loop.body));
  }

  static std::string of(const For& loop) {
    return fmt::format("for({} {}: {})", loop.variable, loop.words ? of(*loop.words, ",") : "ARGS", of(loop.body));
  }

  static std::string of(const Case::Arm& arm) {
    return fmt::format("{}: {}{}", of(arm.patterns, ","), of(arm.body), arm.terminator);
  }

  static std::string of(const Group& it) { return fmt::format("{}({})", it.subshell ? "fork" : "group", of(it.body)); }
  static std::string of(const If::Branch& it) { return fmt::format("{}: {}", of(it.condition), of(it.body)); }
  static std::string of(const If& it) { return fmt::format("if({} / {})", of(it.branches, " / "), of(it.otherwise)); }
  static std::string of(const CountingFor& it) { return fmt::format("count({}: {})", of(it.header), of(it.body)); }
  static std::string of(const Case& it) { return fmt::format("case({} {})", of(it.subject), of(it.arms, " ")); }
  static std::string of(const Function& it) { return fmt::format("define({} {})", it.name, of(it.body)); }
  static std::string of(const Test& it) { return fmt::format("test({})", of(it.words, ",")); }
  static std::string of(const Arithmetic& it) { return fmt::format("calculate({})", of(it.expression)); }

  static std::string of(const Command& command) {
    std::string text = std::visit([](const auto& node) { return of(node); }, command.node);
    for (const Redirect& redirect : command.redirects) {
      const std::string descriptor = redirect.descriptor < 0 ? "" : std::to_string(redirect.descriptor);
      text += fmt::format(" [{}{} {}]", descriptor, redirect.operation, of(redirect.target));
    }
    return command.background ? fmt::format("background({})", text) : text;
  }
};

/// Every `${{ }}` is a placeholder.
Script parse_with_holes(const std::string& text) {
  std::vector<Range> holes;
  for (auto start = text.find("${{"); start != text.npos; start = text.find("${{", start + 1)) {
    holes.push_back(
        {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(text.find("}}", start) + 2 - start)});
  }
  return parse(Excerpt::computed(text, {}), holes);
}

void check_outlines(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [text, expected] : cases) {
    const Script script = parse_with_holes(text);
    std::string outline = SyntaxOutline::of(script.commands);
    if (script.error) outline += fmt::format(" ERROR {} {}", script.error->offset, script.error->message);
    INFO(text);
    CHECK(outline == expected);
  }
}

std::string repeated_source(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

TEST_CASE("the bash parser reads lists and pipelines", "[shell][parser]") {
  check_outlines({
      {"\n# only a comment", ""},
      {"a b; c & d\ne # f\ng#h", "a b; background(c); d; e; g#h"},
      {"a &&\n # why\n b || c | d", "a AND b OR pipe(c; d)"},
      {"a | b | c\nd >e", "pipe(a; b; c); d [> e]"},
      {"! a; !(b); ! ! c; time -p d | e; time", "not(a); not(fork(b)); c; pipe(d; e); "},
      {"a >f |& b", "pipe(a [> f] [2>& 1]; b)"},
      {"a \\\n  b\\\nc \\\n\nd", "a bc; d"},
      {"echo if fi } done; iffy; 'if'", "echo if fi } done; iffy; 'if'"},
      {"2>&1 a 3 >b x2>>c &>d <<<e {fd}<f", "a 3 x2 [2>& 1] [> b] [>> c] [&> d] [<<< e] [10< f]"},
      {"coproc worker { a; }; coproc b c", "background(group(a)); background(b c)"},
  });
}

TEST_CASE("the bash parser reads compound commands", "[shell][parser]") {
  check_outlines({
      {"if a; then b; elif c\nthen d; else e; fi >f", "if(a: b / c: d / e) [> f]"},
      {"if [[ a ]] then { (b) } fi", "if(test(a): group(fork(b)) / )"},
      {"while a; do b; done < <(c); until d; do e; done", "while(a: b) [< process<(c)]; until(d: e)"},
      {"for x in a do; do b; done; for y do c; done", "for(x a,do: b); for(y ARGS: c)"},
      {"for x in; { a; }; select y\nin b\ndo c; done", "for(x : a); for(y b: c)"},
      {"for ((i=0; i<(2); i++)); do a; done", "count(i=0; i<(2); i++: a)"},
      {"case $x in (a|b) c;; d) ;& @(e|f)) g;;&\n*) h\nesac", "case(var(x) a,b: c;; d: ;& @(e|f): g;;& *: h;;)"},
      {"a-b() { c; } >d; function e\n{ f; }", "define(a-b group(c) [> d]); define(e group(f))"},
      {"function a ( ) (b); function c (d)", "define(a fork(b)); define(c fork(d))"},
      {"[[ !(-f a) &&\n b<c || d == !(e) ]]", "test(!,(,-f,a,),&&,b,<,c,||,d,==,!(e))"},
      {"[[ (a =~ ^(b c|d)$|[[:alpha:]]) ]]", "test((,a,=~,^(b c|d)$|[[:alpha:]],))"},
      {"((a << (1))); ((b); (c))", "calculate(a << (1)); fork(fork(b); fork(c))"},
  });
}

TEST_CASE("the bash parser reads assignments", "[shell][parser]") {
  check_outlines({
      {"a=1 b+=$c d= e f=2", "set(a 1) append(b var(c)) set(d ) e f=2"},
      {"a[$i + 1]=b; c[0] d; 1e=f", "set(a[var(i)+ + 1] b); c[0] d; 1e=f"},
      {"a=(b # c\n [k]=\"d\" [e]*) f+=()", "set(a <b,[k]'d',[e]*>) append(f <>)"},
      {"local -r a=(b) c \"$d\"=e", "local -r c 'var(d)'+=e set(a <b>)"},
      {"let a=(1+2)", "let a=(1+2)"},
  });
}

TEST_CASE("the bash parser reads quotes and expansions", "[shell][parser]") {
  check_outlines({
      {R"(a'b c'"d"\ e "" $"f" $ "$")", "a+'b cd '+e '' 'f' $ '$'"},
      {R"("\$a \b \" $@" '\')", R"('$a \b " '+'var(@)' '\')"},
      {R"($'a\t\'\x41\101\u00e9\u20ac\cA\q')", "'a\t'AA\xC3\xA9\xE2\x82\xAC\x01\\q'"},
      {"a {b,c}* ~/!(d|$e) [f]", "a {b,c}* ~/!(d|+var(e)+) [f]"},
      {"$12 ${12} $a.b $$ ${#} ${!}", "var(1)+2 var(12) var(a)+.b var($) var(#) var(!)"},
      {"${#a[@]} ${!b} ${#@} ${#:-0}", "var(length a[@]) var(via b) var(length @) var(# :- 0)"},
      {"${a:-b c} ${a##*/} ${a: -1:2} ${a@Q}", "var(a :- b c) var(a ## */) var(a :  -1,2) var(a @ Q)"},
      {R"(${a//\//-} ${a/#b} ${a////_} ${a/b/c/d})", "var(a // '/',-) var(a /# b) var(a // /,_) var(a / b,c/d)"},
      {R"("${a:-'$b' "c}"}" "${a%'}'}")", "'var(a :- '+var(b)+' +'c}')' 'var(a % '}')'"},
      {"${} ${a b} ${!a*} ${!a@}", "unknown unknown unknown unknown"},
      {"$((1+(2))) $( (a) ) $((b) | c) $[$d]", "math(1+(2)) sub(fork(a)) sub(pipe(fork(b); c)) math(var(d))"},
      {"\"$(case a in b) c \")\";; esac # )\n)\" $()", "'sub(case(a b: c ')';;))' sub()"},
      {R"(`a \`b \\$c\` \$d` "`e \"f\"`")", "sub(a sub(b var(c)) var(d)) 'sub(e 'f')'"},
      {"a `if` b", "a unknown b"},
  });
}

TEST_CASE("the bash parser reads here-documents", "[shell][parser]") {
  check_outlines({
      {"a <<E\n\"$b\" \\$c \\\"\\\nE\nE\nd", "a [<< '\"'+'var(b)'+'\" $c \\\"E\n']; d"},
      {"a <<'E' <<-\\F >b | c\n$d\\\nE\n\t\te\tf\n\tF\n", "pipe(a [<< '$d\\\n'] [<<- 'e\tf\n'] [> b]; c)"},
      {"a <<E &&\nb\nE\nc <<E\nE", "a [<< 'b\n'] AND c [<< '']"},
      {"a=$(b <<E\n)'\nE\n)", "set(a sub(b [<< ')'\n']))"},
      {"a=$(b <<E\nc\nE)", "set(a sub(b [<< 'c\n']))"},
      {"a <<E $(b\nc)\nd\nE", "a sub(b; c) [<< 'd\n']"},
      {"a <<E\n$(b <<F\nc\nF\n)\nE", "a [<< 'sub(b [<< 'c\n'])'+'\n']"},
      {"a <<E\n E\nb", "a [<< ' E\nb']"},
      {"a <<E\nb `\nE\nc", "a [<< 'b '+'unknown']; c"},
  });
}

TEST_CASE("a placeholder is one word part wherever it stands", "[shell][parser]") {
  check_outlines({
      {"a${{ ') }}${{ b }} '${{ ' }}' \"${{ \" }}\"", "a+hole0+hole1 'hole2' 'hole3'"},
      {"a # ${{ b\n }}\n`c \\$ ${{ ` }}` $'${{ d }}'", "a; sub(c $ hole1) 'hole2'"},
      {"a <<'E'\nb${{ c\nE\n}}\nE", "a [<< 'b'+'hole0'+'\n']"},
      {"${a:-${{ b }}} $((${{ c }})) \\${{ d }} $${{ e }}", "var(a :- hole0) math(hole1) hole2 unknown+hole3"},
      {"a\x01 ${{ b }}", "a\x01 hole0"},
  });
}

TEST_CASE("a syntax error keeps the lines that bash would have run", "[shell][parser]") {
  check_outlines({
      {"a\nb; c 'd", "a ERROR 7 this quote is never closed"},
      {"a\nif b; then c\n", "a ERROR 15 expected `fi`, found the end of the script"},
      {"if a; then fi", " ERROR 11 expected a command, found `fi`"},
      {"a\nb )", "a ERROR 4 expected the end of the command, found `)`"},
      {"a |", " ERROR 3 expected a command, found the end of the script"},
      {"a >\nb", " ERROR 3 expected a file name, found the end of the line"},
      {"a(b)", " ERROR 2 expected `)`, found another word"},
      {"${a:-b", " ERROR 0 this `${` is never closed"},
      {"[[ a; b", " ERROR 4 expected `]]`, found `;`"},
  });
}

TEST_CASE("ranges point into the script, from inside backquotes too", "[shell][parser]") {
  const std::string text = "! a >b\\\n  && x=`c \\$d e` # f";
  const Script script = parse_with_holes(text);
  const auto written = [&](Range range) { return text.substr(range.offset, range.length); };
  const Commands& operands = std::get<AndOr>(script.commands.at(0).node).operands;
  const Word& value = std::get<Simple>(operands.at(1).node).assignments.at(0).value;
  const Command& inner = value.parts.at(0).commands.at(0);
  CHECK(written(script.commands[0].range) == "! a >b\\\n  && x=`c \\$d e`");
  CHECK(written(operands[0].range) == "! a >b");
  CHECK(written(inner.range) == "c \\$d e");
  CHECK(written(std::get<Simple>(inner.node).words.at(2).range) == "e");
}

TEST_CASE("the bash parser refuses input past its limits", "[shell][parser]") {
  for (const char* opening :
       {"( ", "{ ", "$(", "\"${a:-", "$((", "$[", "if ", "a() { ", "<(", "coproc ", "a <<E\n$("}) {
    INFO(opening);
    const Script script = parse_with_holes(repeated_source(opening, 1'000));
    REQUIRE(script.error);
    CHECK(script.error->message == fmt::format("nested more than {} deep", limits::shell_nesting));
  }
  CHECK(parse_with_holes(repeated_source("a[\n", 10'000)).error.value().message == "too many unclosed brackets");
  CHECK(std::get<AndOr>(parse_with_holes(repeated_source("a && ", 999) + "a").commands.at(0).node).operands.size() ==
        1'000);
}

TEST_CASE("a script cut short anywhere gives an error inside the text, or none", "[shell][parser]") {
  const std::string text =
      "f() { a[1]+=(\"${b//c/$'\\x4'}\" `d \\$e`); case $((1)) in @(g)) [[ h =~ (i) ]] <<-'E' |& j 2>&1;; esac\n"
      "\tk\n\tE\n}; for ((;;)) do l <(m <<F\n$n\\\n\nF\n) \\\n; done";
  CHECK_FALSE(parse_with_holes(text).error);
  for (std::size_t size = 0; size < text.size(); ++size) {
    CHECK(parse_with_holes(text.substr(0, size)).error.value_or(SyntaxError{}).offset <= size);
  }
}

}  // namespace
}  // namespace willrun::shell
