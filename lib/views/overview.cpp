#include "views/overview.h"

#include "analysis/analysis.h"
#include "analysis/inference.h"
#include "siblings/families.h"

namespace willrun {

Overview make_overview(const Analysis& repo) {
  const std::string& name = repo.settings().repository;
  Overview overview{.repository = name.ends_with(made_up_name) ? "" : name,
                    .default_branch = repo.settings().default_branch,
                    .diagram = make_diagram(repo.graph()),
                    .paths = make_path_index(repo),
                    .pins = make_pin_list(repo),
                    .checks = make_check_list(repo)};
  overview.events = make_event_table(repo, overview.paths);
  for (const Family& family : families_of(repo)) {
    overview.families.push_back({family.name, family.bond, family_table(family)});
  }
  return overview;
}

}  // namespace willrun
