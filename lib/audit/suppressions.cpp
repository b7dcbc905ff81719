#include "audit/suppressions.h"

#include <fmt/format.h>

#include "analysis/reach.h"
#include "base/lists.h"
#include "base/path.h"
#include "base/wording.h"

namespace willrun {
namespace {

Finding describe_idle_comment(const SuppressionComment& comment, const Findings& shown) {
  Finding finding{.span = comment.span, .subjects = {comment.rule}};
  if (comment.rule.empty()) {
    finding.message = "this suppression names no rule, so it hides nothing";
    finding.help = "write `# willrun: ignore[RULE] REASON`";
    return finding;
  }
  if (!rules::named(comment.rule)) {
    finding.message = fmt::format("no rule is named `{}`, so this suppression hides nothing", comment.rule);
    finding.help = did_you_mean(comment.rule, rules::rule_names());
    if (finding.help.empty()) finding.help = "`willrun rules` lists the names";
    return finding;
  }
  finding.message = fmt::format("this suppression of `{}` hides nothing", comment.rule);
  finding.help = "delete it";
  const auto is_near = [&](const Finding& other) {
    const auto covered = [&](const Evidence& link) { return comment.covers(link.span); };
    return other.rule == comment.rule &&
           (other.span.file == comment.span.file || std::ranges::any_of(other.evidence, covered));
  };
  if (const auto near = std::ranges::find_if(shown, is_near); near != shown.end()) {
    finding.evidence.push_back({near->span, "the rule reports this line"});
    finding.help = "delete it, or move it to the line that the rule reports";
  }
  return finding;
}

Finding describe_idle_ignore(const Ignore& ignore) {
  const std::string rules = ignore.rules.empty() ? "" : " of " + quoted_list(ignore.rules);
  return {.span = ignore.span,
          .message = fmt::format("this ignore{} hides nothing", rules),
          .help = "delete it, or correct it: `file` is where a finding is reported, and `subject` is what it is about",
          .subjects = ignore.rules,
          .identity = fmt::format("{} {}", join(ignore.files, ","), join(ignore.subjects, ","))};
}

/// Comments elsewhere may be examples in documents, and reading every file would be slow.
std::set<std::string_view> files_that_jobs_follow(const Analysis& repo) {
  std::set<std::string_view> files;
  for (const Workflow& workflow : repo.graph().workflows()) files.insert(workflow.path());
  for (const JobReach* job : repo.reach().jobs()) {
    for (const FileUse& use : job->footprint.uses) {
      if (use.interpreted || is_listed(path::name(use.path), "action.yml action.yaml")) files.insert(use.path);
    }
  }
  return files;
}

}  // namespace

Suppressions::Names::Names(const Strings& names) : written(names) {
  for (const std::string& name : names) globs.push_back(Glob::shell_style(name));
}

bool Suppressions::Names::match(std::string_view name) const {
  const auto holds = [&](const std::string& own) { return path::is_within(name, without_suffix(own, "/")); };
  return written.empty() || std::ranges::any_of(written, holds) ||
         std::ranges::any_of(globs, [&](const Glob& glob) { return glob.matches(name) == Verdict::yes; });
}

bool Suppressions::Entry::concerns(const Finding& finding) const {
  return (ignore->rules.empty() || has(ignore->rules, finding.rule)) && files.match(finding.span.path());
}

Suppressions::Suppressions(const Analysis& repo, const Policy& policy) : repo_(repo) {
  for (const Ignore& ignore : policy.ignores)
    entries_.push_back({&ignore, Names(ignore.files), Names(ignore.subjects)});
}

const std::vector<SuppressionComment>& Suppressions::comments_in(const SourceFile& file) {
  const auto [found, is_new] = comments_.try_emplace(file.path());
  if (is_new) found->second = suppression_comments(file);
  return found->second;
}

bool Suppressions::commented(const std::string& rule, Span place) {
  if (!place) return false;
  bool found = false;
  for (const SuppressionComment& comment : comments_in(*place.file)) {
    if (comment.rule != rule || !comment.covers(place)) continue;
    used_comments_.insert(&comment);
    found = true;
  }
  return found;
}

bool Suppressions::commented_in_evidence(const Finding& finding) {
  // Counted, so that every comment on the way is marked as used.
  return std::ranges::count_if(finding.evidence,
                               [&](const Evidence& link) { return commented(finding.rule, link.span); }) > 0;
}

/// Without a subject, whether an entry hides the finding whatever it is about.
bool Suppressions::ignored(const Finding& finding, const std::string* subject) {
  bool found = false;
  for (Entry& entry : entries_) {
    if (!entry.concerns(finding) || !(subject ? entry.subjects.match(*subject) : entry.ignore->subjects.empty())) {
      continue;
    }
    entry.used = found = true;
  }
  return found;
}

std::optional<Finding> Suppressions::apply(Finding finding) {
  const bool by_comment = commented(finding.rule, finding.span);
  const bool by_entry = ignored(finding, nullptr);
  const auto ignored_subjects = static_cast<std::size_t>(
      std::ranges::count_if(finding.subjects, [&](const std::string& subject) { return ignored(finding, &subject); }));
  const rules::Rule& rule = *rules::named(finding.rule);
  const bool in_evidence = rule.narrow && commented_in_evidence(finding);
  if (by_comment || by_entry || (ignored_subjects > 0 && ignored_subjects == finding.subjects.size())) {
    return std::nullopt;
  }
  if (!rule.narrow || (ignored_subjects == 0 && !in_evidence)) return finding;
  return rules::narrowed(repo_, finding, [&](const Finding& part) {
    return !ignored(finding, &part.subjects.front()) && !commented_in_evidence(part);
  });
}

Findings Suppressions::unused(const Strings& rules_run, bool all_chosen, const Findings& shown) {
  for (const std::string_view name : files_that_jobs_follow(repo_)) {
    if (const SourceFile* file = repo_.tree().read(name)) comments_in(*file);
  }
  // The rules see nothing of a broken workflow, so what is idle now may be needed again once it is mended.
  const JobGraph& graph = repo_.graph();
  const bool all_seen =
      std::ranges::all_of(graph.workflows(), [&](const Workflow& each) { return graph.runnable(each); });
  Findings findings;
  for (const auto& [file, comments] : comments_) {
    const Workflow* workflow = graph.workflow(file);
    if (workflow ? !graph.runnable(*workflow) : !all_seen) continue;
    for (const SuppressionComment& comment : comments) {
      if (used_comments_.contains(&comment) || (rules::named(comment.rule) && !has(rules_run, comment.rule))) continue;
      findings.push_back(describe_idle_comment(comment, shown));
    }
  }
  const auto ran = [&](const std::string& rule) { return has(rules_run, rule); };
  for (const Entry& entry : entries_) {
    const Strings& rules = entry.ignore->rules;
    const bool had_its_chance = rules.empty() ? all_chosen : std::ranges::all_of(rules, ran);
    if (!entry.used && had_its_chance && all_seen) findings.push_back(describe_idle_ignore(*entry.ignore));
  }
  for (Finding& finding : findings) finding.rule = rules::unused_suppression.name;
  return findings;
}

}  // namespace willrun
