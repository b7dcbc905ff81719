#include "audit/fixer.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "audit/baseline.h"
#include "base/lists.h"
#include "source/memory_tree.h"

namespace willrun {
namespace {

using Texts = std::map<std::string, std::string>;

std::string headline(const Finding& finding) {
  return fmt::format("{}: {} [{}]", finding.span.path(), finding.message, finding.rule);
}

bool is_note(const Finding& finding) { return finding.severity == Severity::note; }

std::string rule_and_file(const Finding& finding) { return fmt::format("{} {}", finding.rule, finding.span.path()); }

/// Two insertions at one place may repeat an entry, and one rule's fix may make another's needless.
bool interfere(const Finding& left, const Finding& right) {
  return std::ranges::any_of(left.fix, [&](const Edit& one) {
    return std::ranges::any_of(right.fix, [&](const Edit& other) {
      if (one.span.file != other.span.file || one == other) return false;
      return left.rule != right.rule || (one.span.offset <= other.span.end() && other.span.offset <= one.span.end());
    });
  });
}

/// Up to `most` findings that can be fixed together; the others get fresh edits from the next analysis.
Findings next_batch(Findings candidates, std::size_t most) {
  // A corrected entry may cover the files that another fix would add.
  std::ranges::stable_partition(candidates, [](const Finding& each) { return each.fix.front().span.length > 0; });
  Findings batch;
  for (Finding& candidate : candidates) {
    const auto is_in_the_way = [&](const Finding& taken) { return interfere(taken, candidate); };
    if (batch.size() < most && std::ranges::none_of(batch, is_in_the_way)) batch.push_back(std::move(candidate));
  }
  return batch;
}

Texts with_edits(Texts texts, const Findings& batch) {
  std::vector<Edit> edits;
  for (const Finding& finding : batch) add_all_unique(edits, finding.fix);
  std::ranges::stable_sort(edits, [](const Edit& left, const Edit& right) { return right.span < left.span; });
  for (const Edit& edit : edits) {
    std::string& text = texts.try_emplace(edit.span.file->path(), edit.span.file->text()).first->second;
    text.replace(edit.span.offset, edit.span.length, edit.replacement);
  }
  return texts;
}

class Fixer {
 public:
  Fixer(const Revisions& repository, const AuditRequest& request)
      : repository_(repository),
        request_(request),
        findings_(review(repository.analysis(), repository.policy(), rules::all())) {
    if (request.since.empty()) return;
    const Snapshot& base = base_.emplace(repository.snapshot_of(repository.tree_at(request.since)));
    known_.emplace(base.tree(), review(base.analysis(), base.policy(), rules::all()));
    obstacle_ = why_not_comparable(base.tree(), repository.tree());
  }

  /// Ends, because no step that is kept adds a warning or an error, and each removes either one of those or a note.
  /// The notes that a step of the second kind brings are held back from fixing.
  Fixes run() {
    // A later fix may have cleared the way for one that was declined.
    while (fix_what_passes() && !declined_.empty()) declined_.clear();
    for (const auto& [path, text] : texts_) fixes_.files.push_back({path, repository_.tree().read(path)->text(), text});
    for (const auto& [key, line] : declined_) fixes_.declined.push_back(line);
    std::ranges::sort(fixes_.fixed);
    std::ranges::sort(fixes_.declined);
    fixes_.remaining = wanted();
    return std::move(fixes_);
  }

 private:
  const Analysis& current() const { return fixes_.result ? fixes_.result->analysis() : repository_.analysis(); }

  Audit wanted() const {
    return withholding(make_audit(current(), request_, known_ ? known_->newer(current(), findings_) : findings_),
                       obstacle_);
  }

  /// Returns whether anything did.
  bool fix_what_passes() {
    const std::size_t fixed_before = fixes_.fixed.size();
    std::size_t most = findings_.size();
    while (true) {
      Findings candidates = wanted().findings;
      std::erase_if(candidates, [&](const Finding& each) {
        return each.fix.empty() || declined_.contains(fingerprint(each)) ||
               (is_note(each) && held_.contains(rule_and_file(each)));
      });
      const Findings batch = next_batch(std::move(candidates), most);
      if (batch.empty()) return fixes_.fixed.size() > fixed_before;
      const std::string objection = attempt(batch);
      if (objection.empty()) {
        most = std::min(most * 2, findings_.size());
      } else if (batch.size() > 1) {
        most = batch.size() / 2;
      } else {
        declined_[fingerprint(batch.front())] = fmt::format("{}; {}", headline(batch.front()), objection);
      }
    }
  }

  /// Keeps the batch's edits, or says why not.
  std::string attempt(const Findings& batch) {
    Texts texts = with_edits(texts_, batch);
    auto tree = std::make_unique<MemoryTree>(repository_.tree());
    for (const auto& [path, text] : texts) tree->add(path, text);
    auto trial = std::make_unique<const Snapshot>(std::move(tree), current().settings(), repository_.policy(),
                                                  current().as_of());
    Findings after = review(trial->analysis(), trial->policy(), rules::all());

    const Findings brought = Baseline(current().tree(), findings_).newer(trial->analysis(), after);
    if (!std::ranges::all_of(brought, is_note)) {
      const Finding& worst = *std::ranges::max_element(brought, {}, &Finding::severity);
      return fmt::format("the edit would bring a new {}: {}", name_of(worst.severity), headline(worst));
    }
    const Baseline left(trial->tree(), after);
    if (std::ranges::any_of(batch, [&](const Finding& each) { return left.shares(each); })) {
      return "the finding would remain after the edit";
    }
    if (std::ranges::all_of(batch, is_note)) {
      for (const Finding& note : brought) held_.insert(rule_and_file(note));
    }
    for (const Finding& finding : batch) fixes_.fixed.push_back(headline(finding));
    texts_ = std::move(texts);
    findings_ = std::move(after);
    fixes_.result = std::move(trial);
    return {};
  }

  const Revisions& repository_;
  const AuditRequest& request_;
  /// Of every rule, in the current state.
  Findings findings_;
  std::optional<Snapshot> base_;
  std::optional<Baseline> known_;
  /// Why `known_` cannot be relied on, if so.
  std::string obstacle_;
  Texts texts_;
  /// By fingerprint.
  std::map<std::string, std::string> declined_;
  /// By rule and file.
  std::set<std::string> held_;
  Fixes fixes_;
};

}  // namespace

Fixes find_fixes(const Revisions& repository, const AuditRequest& request) { return Fixer(repository, request).run(); }

}  // namespace willrun
