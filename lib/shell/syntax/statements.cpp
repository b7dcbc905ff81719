#include "shell/syntax/statements.h"

#include <algorithm>
#include <span>

#include "base/lists.h"

namespace willrun::shell {
namespace {

class StatementFinder {
 public:
  explicit StatementFinder(const Script& script) : script_(script) {}

  std::vector<Statement> run() && {
    visit(script_.commands);
    std::ranges::stable_sort(found_, {}, [](const Statement& each) { return each.span.offset; });
    return std::move(found_);
  }

 private:
  void visit(const Commands& commands) {
    for (const Command& command : commands) {
      std::visit([&](const auto& node) { visit(node, command); }, command.node);
    }
  }

  void visit(const Pipeline& node, const Command& /*command*/) { visit(node.stages); }
  void visit(const AndOr& node, const Command& /*command*/) { visit(node.operands); }
  void visit(const Test& node, const Command& command) { add_reader(node.words, command); }
  void visit(const Arithmetic& node, const Command& command) { add_reader({&node.expression, 1}, command); }

  void add_reader(std::span<const Word> words, const Command& command) {
    Statement statement{.span = script_.locate(command.range)};
    for (const Word& word : words) read(word, statement);
    found_.push_back(std::move(statement));
  }

  /// A group, a function or a counting loop.
  template <typename Node>
  void visit(const Node& node, const Command& /*command*/) {
    visit(node.body);
  }

  void visit(const While& node, const Command& /*command*/) {
    visit(node.condition);
    visit(node.body);
  }

  void visit(const If& node, const Command& /*command*/) {
    for (const If::Branch& branch : node.branches) {
      visit(branch.condition);
      visit(branch.body);
    }
    visit(node.otherwise);
  }

  void visit(const Case& node, const Command& /*command*/) {
    for (const Case::Arm& arm : node.arms) visit(arm.body);
  }

  void visit(const For& node, const Command& command) {
    if (node.words && !node.words->empty()) {
      const Range last = node.words->back().range;
      Statement heading{
          .span = script_.locate({command.range.offset, last.offset + last.length - command.range.offset}),
          .assigns = {node.variable}};
      for (const Word& word : *node.words) read(word, heading);
      found_.push_back(std::move(heading));
    }
    visit(node.body);
  }

  void visit(const Simple& node, const Command& command) {
    Statement statement{.span = script_.locate(command.range)};
    for (const Word& word : node.words) read(word, statement);
    for (const Redirect& redirect : command.redirects) read(redirect.target, statement);
    // In front of a command, an assignment holds for that command alone.
    for (const Assignment& assignment : node.assignments) assign(assignment, node.words.empty(), statement);
    for (const Assignment& assignment : node.declarations) assign(assignment, true, statement);
    statement.exports = !node.declarations.empty() && !node.words.empty() &&
                        script_.locate(node.words.front().range).text() == "export";
    sort_unique(statement.reads);
    found_.push_back(std::move(statement));
  }

  void assign(const Assignment& assignment, bool lasts, Statement& statement) {
    if (lasts) statement.assigns.push_back(assignment.name);
    read(assignment.value, statement);
    if (!assignment.elements) return;
    for (const Assignment::Element& element : *assignment.elements) read(element.value, statement);
  }

  void read(const Word& word, Statement& statement) {
    for (const WordPart& part : word.parts) {
      const std::size_t first_inner = found_.size();
      visit(part.commands);
      for (std::size_t inner = first_inner; inner < found_.size(); ++inner) {
        statement.reads.insert(statement.reads.end(), found_[inner].reads.begin(), found_[inner].reads.end());
      }
      read(part.expression, statement);
      if (!part.parameter) continue;
      statement.reads.push_back(part.parameter->name);
      for (const Word& operand : part.parameter->operands) read(operand, statement);
    }
  }

  const Script& script_;
  std::vector<Statement> found_;
};

}  // namespace

std::vector<Statement> statements_of(const Script& script) { return StatementFinder(script).run(); }

}  // namespace willrun::shell
