#pragma once

#include <span>
#include <string>
#include <vector>

#include "audit/result.h"
#include "report/job_search.h"
#include "views/plan.h"
#include "views/who.h"

/// Output for people at a terminal.
namespace willrun::report {

struct TextStyle {
  bool colour = false;
  /// Leave nothing out, however long it gets.
  bool all = false;
};

std::string findings_text(const Findings& findings, TextStyle style);
/// What to start with, the findings in their rank, and a closing count.
std::string check_text(const Audit& audit, TextStyle style);
std::string plan_text(const Plan& plan, TextStyle style);
/// Every reason behind the verdicts of some of a plan's jobs.
std::string why_text(const Plan& plan, std::span<const PlannedJob> jobs, TextStyle style);
std::string who_text(const std::vector<FileUsers>& files, TextStyle style);

}  // namespace willrun::report
