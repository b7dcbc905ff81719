#pragma once

#include <memory>

#include "base/finding.h"

namespace willrun {

class Analysis;
class Simulation;
struct Plan;

struct GapJob {
  std::string workflow;
  std::string id;
  /// How the job comes to use the file, from the workflow down.
  std::vector<Evidence> use;
  /// Why it will not start.
  std::vector<Evidence> why;
  /// What it does to the file, as a verb: "runs", "builds".
  std::string_view verb = "runs";
  /// Whether some pull request, with labels or without, could start it.
  bool for_pull_requests = true;
  /// The filter that keeps it from starting, if one does.
  Span filter;
  /// Whether it starts, and only the step that uses the file does not.
  bool skips_step = false;
  /// Those that start it: the gap's, or others where those do not.
  Strings labels;
};

/// A changed file that an idle job runs, tests or installs, and that the started jobs do not cover.
struct ChangeGap {
  std::string file;
  /// Shared, since thousands of files may wait for the same jobs.
  std::shared_ptr<const std::vector<GapJob>> jobs;
  /// The fewest that would start one of the jobs; empty if none can.
  Strings labels;
  /// The changed lines that no started job reaches. Empty unless the change has lines and we follow the file's
  /// commands.
  std::vector<int> lines;
  /// Whether a started job runs other parts of the file.
  bool in_part = false;
  /// Whether its author could do something about it, and may not know.
  bool is_news = true;
};

/// Fills in a plan's gaps and hints for the simulation's changed files.
void find_gaps(const Analysis& repo, Simulation& simulation, Plan& plan);

}  // namespace willrun
