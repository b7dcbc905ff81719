#include "report/markdown/comment.h"

#include <fmt/format.h>

#include "audit/mistakes.h"
#include "base/lists.h"
#include "base/wording.h"
#include "report/copy_wording.h"
#include "report/groups.h"
#include "report/markdown/evidence.h"
#include "report/markdown/gap_section.h"
#include "report/markdown/markdown.h"
#include "report/rewrites.h"
#include "report/screen.h"
#include "report/shift_wording.h"

namespace willrun::report {
namespace {

constexpr std::size_t most_bullets = 10;

constexpr std::size_t most_listed_paths = 5;
constexpr std::size_t longest_patch = 2'000;
constexpr std::size_t longest_comment = 65'536;
/// Seven lists and the details, with a share left for headings and counts.
constexpr std::size_t section_bytes = longest_comment / 9;

/// Takes whole items or none, so that no cut can leave code or a fence open.
std::string fitted(const Strings& items, std::size_t most) {
  std::string text;
  std::size_t shown = 0;
  for (const std::string& item : items) {
    if (shown == most || text.size() + item.size() > section_bytes) continue;
    text += item;
    ++shown;
  }
  return shown == items.size() ? text : fmt::format("{}- and {} more\n", text, items.size() - shown);
}

std::string comment_section(std::string_view heading, const Strings& bullets) {
  return bullets.empty() ? "" : fmt::format("\n#### {}\n\n{}", heading, fitted(bullets, most_bullets));
}

/// Takes in each copy that fits. Two fixes of one file may overlap, so a file gets only the first.
std::string patch_for(const Mistake& mistake) {
  std::vector<Edit> edits = mistake.first->fix;
  std::string patch = as_patch(rewrites_of(edits));
  for (const Finding* copy : mistake.copies) {
    const auto is_taken = [&](const Edit& edit) {
      return std::ranges::any_of(edits, [&](const Edit& other) { return other.span.file == edit.span.file; });
    };
    if (std::ranges::any_of(copy->fix, is_taken)) continue;
    const std::string more = as_patch(rewrites_of(copy->fix));
    if (patch.size() + more.size() > longest_patch) break;
    patch += more;
    append(edits, copy->fix);
  }
  return patch;
}

Strings finding_bullets(const Findings& findings, Strings& details) {
  Strings bullets;
  for (const Mistake& mistake : ranked_mistakes(findings)) {
    const Finding& finding = *mistake.first;
    const std::string title = fmt::format("{} at {}", markdown_code(finding.rule), place_markdown(finding.span));
    std::string bullet =
        fmt::format("- **{}** {}: {}\n", name_of(finding.severity), title, markdown_prose(finding.message));
    bullet += link_bullets(copy_links(mistake), "also ");
    if (!finding.help.empty()) bullet += fmt::format("\n  Help: {}\n", markdown_prose(finding.help));
    const std::string patch = bullets.size() < most_bullets ? patch_for(mistake) : "";
    if (!patch.empty() && patch.size() <= longest_patch) bullet += '\n' + markdown_diff(patch, "  ");
    bullets.push_back(std::move(bullet));
    if (!finding.evidence.empty())
      details.push_back(fmt::format("- {}\n{}", title, link_bullets(finding.evidence, "")));
  }
  return bullets;
}

Strings invalid_bullets(const Review& review) {
  Strings bullets;
  for (const Evidence& reason : review.invalid) {
    const auto is_there = [&](const Finding& finding) { return finding.span.file == reason.span.file; };
    if ((review.gaps.empty() && review.hints.empty()) || std::ranges::any_of(review.findings, is_there)) continue;
    bullets.push_back(fmt::format("- {}: {}\n", place_markdown(reason.span), markdown_prose(reason.text)));
  }
  return bullets;
}

Strings unrun_test_bullets(const std::vector<UnrunTest>& tests) {
  Strings bullets;
  for (const auto& group : grouped(tests, [](const UnrunTest& test) { return test.list; })) {
    Strings files;
    for (const UnrunTest* test : group) files.push_back(test->file);
    const UnrunTest& first = *group.front();
    bullets.push_back(fmt::format("- No job runs {0}: {1} names the tests beside {2} one by one. **Add {2} at {3}.**\n",
                                  markdown_list(files, most_listed_paths),
                                  markdown_code(job_name(first.workflow, first.id)), files.size() == 1 ? "it" : "them",
                                  place_markdown(first.list)));
  }
  return bullets;
}

Strings file_shift_bullets(const std::vector<FileShift>& shifts, Strings& details) {
  constexpr std::size_t most_jobs = 3;
  constexpr std::size_t most_folded = 40;
  Strings bullets;
  for (const ShiftStatement& statement : shift_statements(shifts)) {
    const auto bullet = [&](std::size_t jobs, std::size_t paths) {
      return fmt::format("- {0} {1}{2}{1} {3} {4}.\n", markdown_list(statement.jobs, jobs),
                         statement.is_loss ? "**" : "", statement.verb, statement.occasion,
                         markdown_list(statement.paths, paths));
    };
    bullets.push_back(bullet(most_jobs, most_listed_paths));
    if (std::string whole = bullet(most_folded, most_folded); whole != bullets.back())
      details.push_back(std::move(whole));
  }
  return bullets;
}

std::string_view shift_heading(const JobShift& shift) {
  if (shift.after == Verdict::no) return "**No longer runs**";
  if (shift.after == Verdict::yes) return shift.before == Verdict::no ? "**Now runs**" : "**Now always runs**";
  return shift.before == Verdict::no ? "**May now run**" : "**May now be skipped**";
}

Strings shift_bullets(std::vector<JobShift> shifts, Strings& details) {
  // What stops running is what a reviewer must not miss.
  std::ranges::stable_sort(shifts, {},
                           [](const JobShift& shift) { return std::pair(shift.after > shift.before, shift.after); });
  Strings bullets;
  const auto kind = [](const JobShift& shift) { return std::pair(shift_heading(shift), shift.occasions); };
  for (const auto& group : grouped(shifts, kind)) {
    Strings jobs;
    for (const JobShift* shift : group) jobs.push_back(job_name(shift->workflow, shift->id));
    const JobShift& first = *group.front();
    const std::string lead = fmt::format("- {} on {}", shift_heading(first),
                                         markdown_prose(in_prose(first.occasions, first.occasions.size())));
    constexpr std::size_t most_jobs = 5;
    constexpr std::size_t most_folded_jobs = 100;
    bullets.push_back(fmt::format("{}: {}\n", lead, markdown_list(jobs, most_jobs)));
    if (jobs.size() > most_jobs)
      details.push_back(fmt::format("{}: {}\n", lead, markdown_list(jobs, most_folded_jobs)));
  }
  return bullets;
}

}  // namespace

std::string comment_markdown(const Review& review) {
  if (review.empty()) return "";
  Strings details;
  std::string text = fmt::format("{}\n### willrun\n", comment_marker);
  text += comment_section("Jobs that exercise this change will not start",
                          gap_bullets(review.gaps, false, review.fork, details));
  text += comment_section("GitHub refuses these workflows, so their jobs cannot stand in", invalid_bullets(review));
  text += comment_section("New tests that no job runs", unrun_test_bullets(review.unrun_tests));
  text += comment_section("New findings", finding_bullets(review.findings, details));
  text += comment_section("Files that start jobs", file_shift_bullets(review.file_shifts, details));
  text += comment_section("Jobs that start or stop running", shift_bullets(review.shifts, details));
  text += comment_section("Jobs that may concern this change will not start",
                          gap_bullets(review.hints, true, review.fork, details));
  if (details.empty()) return text;
  return fmt::format("{}\n<details><summary>Details</summary>\n\n{}\n</details>\n", text,
                     fitted(details, details.size()));
}

std::string resolved_markdown() {
  return fmt::format("{}\n### willrun\n\nResolved: what this comment reported no longer applies.\n", comment_marker);
}

}  // namespace willrun::report
