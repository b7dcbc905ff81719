#pragma once

#include <memory>
#include <vector>

#include "base/date.h"
#include "base/finding.h"
#include "base/settings.h"
#include "graph/job_graph.h"

namespace willrun {

class Footprints;
class Reach;
class Simulator;
struct Family;
struct Omission;

namespace pins {
struct Inventory;
}

/// Everything that rules and commands ask about one state of a repository. Answers are computed on first use and
/// kept, and any thread may ask.
class Analysis {
 public:
  /// `tree` must outlive the analysis, and both must outlive every span taken from it.
  Analysis(const Tree& tree, Settings settings, Date as_of);
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;
  ~Analysis();

  const Tree& tree() const { return graph_.tree(); }
  const JobGraph& graph() const { return graph_; }
  /// With the repository and the default branch filled in.
  const Settings& settings() const { return settings_; }
  /// The day that ages are measured from.
  Date as_of() const { return as_of_; }

  const Simulator& simulator() const { return *simulator_; }
  const Footprints& footprints() const { return *footprints_; }
  const Reach& reach() const { return *reach_; }
  const pins::Inventory& pins() const;
  /// Sibling workflows, and how each fares with the same events.
  const std::vector<Family>& families() const;

  /// The files that gated jobs use and their gates leave out.
  const std::vector<Omission>& omissions() const;

 private:
  JobGraph graph_;
  Settings settings_;
  Date as_of_;
  std::unique_ptr<const Simulator> simulator_;
  std::unique_ptr<const Footprints> footprints_;
  std::unique_ptr<const Reach> reach_;
  Lazy<std::unique_ptr<const std::vector<Omission>>> omissions_;
  Lazy<std::unique_ptr<const pins::Inventory>> pins_;
  Lazy<std::unique_ptr<const std::vector<Family>>> families_;
};

}  // namespace willrun
