#include "workflow/workflow.h"

#include <algorithm>

namespace willrun {
namespace {

const std::string& text_or_empty(const yaml::Node* node) {
  static const std::string empty;
  return node ? node->text() : empty;
}

}  // namespace

const std::string& Field::text() const { return text_or_empty(node); }

const std::string& Field::name() const { return text_or_empty(key); }

const Field& Field::operator[](std::string_view child_name) const {
  static const Field absent;
  for (const Field& child : children) {
    if (child.key && equal_ignoring_case(child.name(), child_name)) return child;
  }
  return absent;
}

std::string Uses::remote_name() const { return path.empty() ? repository : repository + '/' + path; }

bool Workflow::valid() const {
  return std::ranges::none_of(problems, [](const Problem& problem) { return problem.severity == Severity::error; });
}

const Trigger* Workflow::trigger(std::string_view event) const {
  const auto found = std::ranges::find(triggers, event, &Trigger::event);
  return found == triggers.end() ? nullptr : &*found;
}

const Job* Workflow::job(std::string_view id) const {
  const auto found = std::ranges::find_if(jobs, [&](const Job& other) { return equal_ignoring_case(other.id, id); });
  return found == jobs.end() ? nullptr : &*found;
}

bool Workflow::only_called() const { return triggers.size() == 1 && triggers.front().event == "workflow_call"; }

}  // namespace willrun
