#include "rules/paths/hashed_files.h"

#include <fmt/format.h>

#include "base/path.h"
#include "workflow/fields.h"

namespace willrun::rules {
namespace {

/// What the steps so far have put into the workspace.
struct HashedWorkspace {
  /// Where this repository is checked out.
  std::optional<std::string> folder;
  Span checkout;
  /// Whether it holds files that are not those of this commit.
  bool has_foreign_files = false;
  /// Whether some step may have written files of its own.
  bool may_be_written = false;
  std::string scripts;

  void follow(const Step& step) {
    const std::string action = step.uses ? step.uses->remote_name() : std::string();
    if (action != "actions/checkout") {
      may_be_written = may_be_written || !(action.starts_with("actions/setup-") || contains(action, "toolchain"));
      scripts += step.run.text();
    } else if (folder || step.with["repository"] || step.with["ref"] || step.with["submodules"] ||
               contains(step.with["path"].text(), '$')) {
      has_foreign_files = true;
    } else {
      folder = path::normalize(step.with["path"].text());
      checkout = step.span;
    }
  }
};

class HashChecker {
 public:
  HashChecker(const Tree& tree, Findings& out) : tree_(tree), out_(out) {}

  void check(const expr::Node& call, const yaml::Node& scalar, const HashedWorkspace& workspace) {
    std::vector<const expr::Node*> dead;
    for (const expr::Node& operand : call.operands) {
      if (operand.kind == expr::Node::Kind::literal && is_dead(operand.value.text(), workspace))
        dead.push_back(&operand);
    }
    for (const expr::Node* operand : dead) {
      report(operand->value.text(), scalar.scalar.locate(operand->offset, operand->length), workspace,
             dead.size() == call.operands.size());
    }
  }

 private:
  static bool has_braces(std::string_view pattern) { return contains(before(after(pattern, '{'), '}'), ','); }

  bool is_dead(const std::string& written, const HashedWorkspace& workspace) {
    const std::string pattern = path::normalize(written);
    if (pattern.empty() || path::escapes(pattern) || contains_any(pattern, "!~\\\n") || contains(pattern, ".git/")) {
      return false;
    }
    if (has_braces(pattern)) return true;
    if (!workspace.folder || workspace.has_foreign_files || contains(workspace.scripts, path::name(pattern)))
      return false;
    const auto [slot, is_new] = matches_.try_emplace(*workspace.folder + '\n' + pattern);
    if (is_new) slot->second = may_match(pattern, *workspace.folder);
    return !slot->second;
  }

  /// A folder stands for the files below it, and some runners ignore case.
  bool may_match(const std::string& pattern, const std::string& folder) const {
    const Glob::Options dialect{.extglobs = false};
    if (folder.empty() && tree_.first_match(Glob::shell_style(pattern, dialect))) return true;
    const Glob itself = Glob::shell_style(to_lower(pattern), dialect);
    const Glob below = Glob::shell_style(to_lower(pattern) + "/**", dialect);
    return std::ranges::any_of(tree_.entries(), [&](const Entry& entry) {
      const std::string file = to_lower(path::join(folder, entry.path));
      if (entry.kind == EntryKind::symlink && path::is_within(itself.prefix(), file)) return true;
      return either(itself.matches(file), below.matches(file)) != Verdict::no;
    });
  }

  void report(const std::string& pattern, Span span, const HashedWorkspace& workspace, bool hashes_nothing) {
    const bool braces = has_braces(pattern);
    const bool certain = braces || (hashes_nothing && !workspace.may_be_written);
    Finding finding{.severity = certain ? Severity::warning : Severity::note,
                    .span = span,
                    .message = fmt::format("`{}` matches no tracked file{}", pattern,
                                           braces    ? ": `hashFiles` does not expand braces"
                                           : certain ? ", so `hashFiles` is empty whatever changes"
                                                     : ", so it adds to `hashFiles` only if a step writes one"),
                    .help = braces ? "give each alternative as an argument of its own"
                                   : "name tracked files that decide the contents, by their path from the workspace",
                    .subjects = {pattern},
                    .identity = "hashFiles " + pattern};
    if (workspace.folder) {
      const std::string place = workspace.folder->empty() ? "the workspace" : fmt::format("`{}`", *workspace.folder);
      finding.evidence.push_back({workspace.checkout, "the repository is checked out into " + place});
    }
    const auto [slot, is_new] = reported_.try_emplace(fmt::format("{}\n{}", span.path(), pattern), out_.size());
    if (is_new) {
      out_.push_back(std::move(finding));
    } else if (finding.severity > out_[slot->second].severity) {
      out_[slot->second] = std::move(finding);
    }
  }

  const Tree& tree_;
  Findings& out_;
  TextMap<bool> matches_;
  TextMap<std::size_t> reported_;
};

}  // namespace

void report_dead_hashes(const JobGraph& graph, Findings& out) {
  HashChecker checker(graph.tree(), out);
  for (const Workflow& workflow : graph.workflows()) {
    // One that only other repositories call checks out their files.
    if (!graph.runnable(workflow) || (workflow.only_called() && graph.callers(workflow).empty())) continue;
    for (const Job& job : workflow.jobs) {
      HashedWorkspace workspace;
      for (const Step& step : job.steps) {
        // In an `if:`, and so in a step that has one with it, `hashFiles` asks whether a file exists.
        const bool asks = step.condition && contains(to_lower(step.condition.node->text()), "hashfiles");
        for_each_expression(step.with, [&](const expr::Node& root, const yaml::Node& scalar) {
          if (root.function == "hashfiles" && !asks) checker.check(root, scalar, workspace);
        });
        workspace.follow(step);
      }
    }
  }
}

}  // namespace willrun::rules
