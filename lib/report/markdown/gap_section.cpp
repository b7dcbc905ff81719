#include "report/markdown/gap_section.h"

#include <fmt/format.h>

#include "report/gap_wording.h"
#include "report/markdown/evidence.h"
#include "report/markdown/markdown.h"
#include "report/screen.h"

namespace willrun::report {
namespace {

std::string as_sentence(const std::string& clause) { return to_upper(clause.substr(0, 1)) + clause.substr(1) + '.'; }

void add_gap_details(const GapGroup& group, Strings& details) {
  constexpr std::size_t most_jobs = 2;
  constexpr std::size_t most_files = 20;
  Strings files;
  for (const ChangeGap* member : group) files.push_back(member->file);
  const std::vector<GapJob>& jobs = *group.front()->jobs;
  for (std::size_t index = 0; index < std::min(jobs.size(), most_jobs); ++index) {
    const GapJob& job = jobs[index];
    if (job.for_pull_requests != jobs.front().for_pull_requests) break;
    details.push_back(fmt::format("- {} and {}\n{}{}", markdown_code(job_name(job.workflow, job.id)),
                                  markdown_list(files, index == 0 ? most_files : 1), link_bullets(job.use, ""),
                                  link_bullets(job.why, "but ")));
  }
}

}  // namespace

Strings gap_bullets(const std::vector<ChangeGap>& gaps, bool is_hint, bool fork, Strings& details) {
  Strings bullets;
  for (const GapGroup& group : gap_groups(gaps)) {
    bullets.push_back(fmt::format("- {} **{}**\n", as_sentence(gap_clause(group, is_hint, markdown_list)),
                                  as_sentence(remedy_clause(group, fork, markdown_list))));
    add_gap_details(group, details);
  }
  return bullets;
}

std::string gap_message(const ChangeGap& gap, bool is_hint, bool fork) {
  return fmt::format("{} {}", as_sentence(gap_clause({&gap}, is_hint, plain_quote)),
                     as_sentence(remedy_clause({&gap}, fork, plain_quote)));
}

}  // namespace willrun::report
