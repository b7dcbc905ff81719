#pragma once

#include <string>
#include <vector>

#include "analysis/plan.h"
#include "analysis/who.h"
#include "report/audit.h"

/// Output for programs, as docs/commands.md describes it. It is ASCII, and invalid UTF-8 becomes U+FFFD.
namespace willrun::report {

std::string check_json(const Audit& audit);
std::string plan_json(const Plan& plan);
std::string who_json(const std::vector<FileUsers>& files);

}  // namespace willrun::report
