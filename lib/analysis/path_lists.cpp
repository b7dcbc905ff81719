#include "analysis/path_lists.h"

#include <fmt/format.h>

namespace willrun {

PathList PathList::of(const Trigger& trigger) {
  const Filter& filter = *trigger.paths;
  return {.name = fmt::format("`{}.{}`", trigger.event, filter.ignores ? "paths-ignore" : "paths"),
          .span = filter.key,
          .node = filter.list,
          .patterns = filter.patterns,
          .trigger = &trigger};
}

PathList PathList::of(const ChangeFilter& filter) {
  return {.name = filter.name.empty() ? "the changed-files filter" : fmt::format("the filter `{}`", filter.name),
          .span = filter.span,
          .node = filter.list,
          .patterns = filter.patterns,
          .change_filter = &filter};
}

Glob PathList::glob(std::string_view pattern) const {
  return trigger ? Glob::filter(pattern) : Glob::shell_style(pattern);
}

std::string PathList::entry_for(std::string_view path) const {
  std::string entry;
  for (const char c : path) {
    if (contains(trigger ? "[?+*\\!" : "[?*\\!{(", c)) entry += '\\';
    entry += c;
  }
  return path.ends_with('/') ? entry + "**" : entry;
}

std::vector<PathList> path_lists(const CiModel& model, const Workflow& workflow) {
  std::vector<PathList> lists;
  for (const Trigger& trigger : workflow.triggers) {
    if (trigger.paths) lists.push_back(PathList::of(trigger));
  }
  for (const Job& job : workflow.jobs) {
    for (const Step& step : job.steps) {
      if (!is_change_detector(step)) continue;
      const ChangeDetector& detector = model.change_detector(step);
      if (!detector.understood) continue;
      for (const ChangeFilter& filter : detector.filters) lists.push_back(PathList::of(filter));
    }
  }
  return lists;
}

}  // namespace willrun
