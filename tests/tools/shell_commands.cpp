// Prints what our bash parser finds, for scripts/compare-shell-parser.
//
// Input: scripts, each ended by a NUL and led by a line with the offset and length of each placeholder.
// Output: for each script, a line for each fact and then `end`. A fact starts with its depth, which counts the
// compound commands and substitutions around it.

#include <fmt/format.h>

#include <iostream>
#include <sstream>

#include "base/text.h"
#include "shell/syntax/syntax.h"

namespace willrun::shell {
namespace {

class FactPrinter {
 public:
  void print(const Commands& commands) {
    for (const Command& command : commands) {
      std::visit([&](const auto& node) { print(node, command.range.offset); }, command.node);
      for (const Redirect& redirect : command.redirects) print(redirect);
    }
  }

 private:
  void fact(std::string_view kind, std::size_t offset) const { fmt::print("{} {} {}\n", depth_, kind, offset); }

  void fact(std::string_view kind, Range range) const {
    fmt::print("{} {} {} {}\n", depth_, kind, range.offset, range.offset + range.length);
  }

  void print_nested(const Commands& commands) {
    ++depth_;
    print(commands);
    --depth_;
  }

  void print(const Word& word) {
    for (const WordPart& part : word.parts) {
      print_nested(part.commands);
      print(part.expression);
      if (!part.parameter) continue;
      fmt::print("{} parameter {}\n", depth_, part.parameter->name);
      if (part.parameter->index) print(*part.parameter->index);
      for (const Word& operand : part.parameter->operands) print(operand);
    }
  }

  void print(const Redirect& redirect) {
    if (is_one_of(redirect.operation, {"<<", "<<-"})) {
      fmt::print("{} here-document\n", depth_);
    } else if (redirect.target.range.length > 0) {
      fact("redirect", redirect.target.range);
    }
    print(redirect.target);
  }

  void print(const Assignment& assignment) {
    fact("assignment", assignment.range.offset);
    if (assignment.index) print(*assignment.index);
    print(assignment.value);
    if (!assignment.elements) return;
    for (const Assignment::Element& element : *assignment.elements) {
      if (element.key) print(*element.key);
      print(element.value);
    }
  }

  void print(const Simple& simple, std::size_t /*offset*/) {
    for (const Assignment& assignment : simple.assignments) print(assignment);
    for (const Assignment& assignment : simple.declarations) print(assignment);
    for (const Word& word : simple.words) {
      fact(&word == &simple.words.front() ? "command" : "argument", word.range);
      print(word);
    }
  }

  void print(const Pipeline& pipeline, std::size_t /*offset*/) {
    for (std::size_t stage = 1; stage < pipeline.stages.size(); ++stage) fmt::print("{} pipe\n", depth_);
    print(pipeline.stages);
  }

  void print(const AndOr& chain, std::size_t /*offset*/) {
    for (const bool is_and : chain.is_and) fmt::print("{} {}\n", depth_, is_and ? "&&" : "||");
    print(chain.operands);
  }

  void print(const Group& group, std::size_t offset) {
    fact(group.subshell ? "subshell" : "group", offset);
    print_nested(group.body);
  }

  void print(const If& choice, std::size_t offset) {
    fact("if", offset);
    for (const If::Branch& branch : choice.branches) {
      print_nested(branch.condition);
      print_nested(branch.body);
    }
    print_nested(choice.otherwise);
  }

  void print(const While& loop, std::size_t offset) {
    fact("while", offset);
    print_nested(loop.condition);
    print_nested(loop.body);
  }

  void print(const For& loop, std::size_t offset) {
    fact("for", offset);
    if (loop.words) {
      for (const Word& word : *loop.words) print(word);
    }
    print_nested(loop.body);
  }

  void print(const CountingFor& loop, std::size_t offset) {
    fact("for", offset);
    print(loop.header);
    print_nested(loop.body);
  }

  void print(const Case& choice, std::size_t offset) {
    fact("case", offset);
    print(choice.subject);
    for (const Case::Arm& arm : choice.arms) {
      for (const Word& pattern : arm.patterns) print(pattern);
      print_nested(arm.body);
    }
  }

  void print(const Function& function, std::size_t offset) {
    fact("function", offset);
    print(function.body);
  }

  void print(const Test& test, std::size_t offset) {
    fact("test", offset);
    for (const Word& word : test.words) print(word);
  }

  void print(const Arithmetic& arithmetic, std::size_t offset) {
    fact("arithmetic", offset);
    print(arithmetic.expression);
  }

  int depth_ = 0;
};

void print_facts(std::string_view record) {
  std::vector<Range> placeholders;
  std::istringstream header{std::string(before(record, '\n'))};
  for (Range range; header >> range.offset >> range.length;) placeholders.push_back(range);
  const Script script = parse(Excerpt::computed(std::string(after(record, '\n')), {}), std::move(placeholders));
  if (script.error) {
    fmt::print("error at byte {}: {}\n", script.error->offset, script.error->message);
  } else {
    FactPrinter().print(script.commands);
  }
  fmt::print("end\n");
}

}  // namespace
}  // namespace willrun::shell

int main() try {
  for (std::string record; std::getline(std::cin, record, '\0');) willrun::shell::print_facts(record);
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 2;
}
