#include "audit/baseline.h"

#include <fmt/format.h>

#include "base/path.h"
#include "cache/record.h"
#include "rules/registry.h"

namespace willrun {
namespace {

const Strings& subjects_or_blank(const Finding& finding) {
  static const Strings blank{""};
  return finding.subjects.empty() ? blank : finding.subjects;
}

/// A file that is its own finding's subject stays so under a new name.
std::string claim_key(const Finding& finding, std::string_view subject) {
  return fmt::format("{}\n{}\n{}", finding.rule, finding.identity, subject == finding.span.path() ? "\n" : subject);
}

}  // namespace

std::string Baseline::claims_of(const Findings& findings) {
  std::string claims;
  for (const Finding& finding : findings) {
    std::set<std::string_view> places;
    for (const Evidence& link : finding.evidence) places.insert(link.span.path());
    std::string keys;
    for (const std::string& subject : subjects_or_blank(finding)) cache::add_field(keys, claim_key(finding, subject));
    claims += cache::record_of({finding.span.path(), name_of(finding.severity), cache::record_of(places), keys});
  }
  return claims;
}

Baseline::Baseline(const Tree& tree, std::string_view claims) : tree_(tree) {
  const auto fields = cache::fields_of(claims);
  for (std::size_t first = 0; first + 4 <= fields.size(); first += 4) {
    const auto files = cache::fields_of(fields[first + 2]);
    const Claim claim{severity_named(fields[first + 1]).value_or(Severity::note),
                      std::make_shared<const std::set<std::string>>(files.begin(), files.end())};
    for (const std::string_view key : cache::fields_of(fields[first + 3])) {
      claims_[std::string(key)].emplace(fields[first], claim);
    }
  }
}

/// With `moved_in`, the later tree, a claim from another file counts: one that was renamed, or the first of several
/// places, which is mended so that the finding now stands at the next.
bool Baseline::spend(const Finding& finding, const std::string& subject, const Tree* moved_in, Spent& spent) const {
  const std::string file(finding.span.path());
  const Claim* best = nullptr;
  const auto alike = claims_.find(claim_key(finding, subject));
  if (alike == claims_.end()) return false;
  const auto& by_file = alike->second;
  for (auto [each, end] = moved_in ? std::pair(by_file.begin(), by_file.end()) : by_file.equal_range(file); each != end;
       ++each) {
    const auto& [old_file, claim] = *each;
    const bool is_place = !moved_in || claim.places->contains(file) || (!tree_.find(file) && !moved_in->find(old_file));
    if (!is_place || claim.severity < finding.severity || spent.contains(&claim)) continue;
    if (!best || claim.severity < best->severity) best = &claim;
    if (best->severity == finding.severity) break;
  }
  return best && spent.insert(best).second;
}

/// A folder that was left out whole is named file by file once a part of it is mended.
bool Baseline::holds_folder_of(const Finding& finding, const std::string& subject) const {
  if (!tree_.find(subject)) return false;
  for (std::string_view folder = path::parent(subject); !folder.empty(); folder = path::parent(folder)) {
    Spent none;
    if (spend(finding, std::string(folder) + '/', nullptr, none)) return true;
  }
  return false;
}

bool Baseline::shares(const Finding& finding) const {
  Spent none;
  return std::ranges::any_of(subjects_or_blank(finding),
                             [&](const std::string& subject) { return spend(finding, subject, nullptr, none); });
}

Findings Baseline::newer(const Analysis& repo, Findings findings) const {
  Spent spent;
  std::vector<Strings> fresh;
  fresh.reserve(findings.size());
  for (const Finding& finding : findings) fresh.push_back(subjects_or_blank(finding));
  // Findings that stayed in their file go first, so that a copy of one is not taken for a move.
  for (const Tree* moved_in : {static_cast<const Tree*>(nullptr), &repo.tree()}) {
    for (std::size_t index = 0; index < findings.size(); ++index) {
      std::erase_if(fresh[index], [&](const std::string& subject) {
        return spend(findings[index], subject, moved_in, spent) || holds_folder_of(findings[index], subject);
      });
    }
  }
  Findings left;
  for (std::size_t index = 0; index < findings.size(); ++index) {
    if (fresh[index].empty()) continue;
    std::ranges::sort(fresh[index]);
    const auto is_fresh = [&](const Finding& part) {
      return std::ranges::binary_search(fresh[index], part.subjects.front());
    };
    std::optional<Finding> part;
    if (fresh[index].size() < findings[index].subjects.size()) part = rules::narrowed(repo, findings[index], is_fresh);
    left.push_back(std::move(part ? *part : findings[index]));
  }
  return left;
}

}  // namespace willrun
