#pragma once

#include <string>
#include <vector>

#include "views/checks.h"
#include "views/cost.h"
#include "views/diagram.h"
#include "views/event_table.h"
#include "views/path_index.h"
#include "views/pin_list.h"

namespace willrun {

struct FamilyOverview {
  std::string name;
  /// Why its members are siblings, as a predicate.
  std::string bond;
  Table table;
};

/// All that the report shows of a repository besides its findings.
struct Overview {
  /// Empty when it is not known.
  std::string repository;
  std::string default_branch;
  Diagram diagram;
  PathIndex paths;
  EventTable events;
  std::vector<FamilyOverview> families;
  PinList pins;
  CheckList checks;
  /// It needs history, so `make_overview` leaves it, or the reason why there is none, to its caller.
  std::optional<Cost> cost;
  std::string why_no_cost;
};

Overview make_overview(const Analysis& repo);

}  // namespace willrun
