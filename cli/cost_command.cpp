#include "cli/commands.h"
#include "cli/history.h"
#include "report/data/cost_json.h"
#include "report/text/cost_text.h"

namespace willrun::cli {

Outcome run_cost(const Options& options, Session& session) {
  const Cost cost =
      replay_cost(options.history == 0 ? default_cost_commits : options.history, session.open(options.source));
  // The oldest commit of a shallow clone is there, but was not replayed.
  if (cost.shallow) tell_of_shallow_clone({cost.asked, cost.commits + 1, true}, session);
  return {options.format == "json" ? report::cost_json(cost)
                                   : report::cost_text(cost, {session.colour(), options.all})};
}

}  // namespace willrun::cli
