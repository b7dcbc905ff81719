#include "simulate/check_names.h"

#include <fmt/format.h>

#include "base/partial_text.h"
#include "workflow/fields.h"

namespace willrun {
namespace {

std::string instance_name(Run& run, const Job& job, const MatrixRow& row) {
  JobContext context(run, job, row.values);
  std::string name = job.name ? evaluate_text(job.name, context) : job.id;
  // GitHub adds the row's values only to a name that is plain text.
  if (!row.label.empty() && job.name.content.holes.empty()) name += fmt::format(" ({})", row.label);
  constexpr std::size_t longest_name = 100;
  if (name.size() > longest_name && is_known(name) && job.name.content.holes.empty()) {
    name = name.substr(0, longest_name - 3) + "...";
  }
  return name;
}

}  // namespace

Strings check_names(Run& run, const Job& job) {
  return run.decision(job).runs == Verdict::no ? Strings{skipped_check_name(job)} : expanded_check_names(run, job);
}

const std::string& skipped_check_name(const Job& job) { return job.name ? job.name.text() : job.id; }

Strings expanded_check_names(Run& run, const Job& job) {
  Strings names;
  for (const Instance& instance : run.instances(job)) {
    const std::string name = instance_name(run, job, instance.row);
    if (!instance.callee) {
      add_unique(names, job.uses ? fmt::format("{} / {}", name, unknown_text) : name);
      continue;
    }
    for (const Job& inner : instance.callee->workflow().jobs) {
      for (const std::string& inner_name : check_names(*instance.callee, inner)) {
        names.push_back(fmt::format("{} / {}", name, inner_name));
      }
    }
  }
  return names;
}

}  // namespace willrun
