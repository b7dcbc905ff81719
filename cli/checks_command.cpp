#include "cli/commands.h"
#include "report/data/checks_json.h"
#include "report/text/checks_text.h"

namespace willrun::cli {

Outcome run_checks(const Options& options, Session& session) {
  const CheckList list = make_check_list(session.open(options.source).analysis());
  return {options.format == "json" ? report::checks_json(list)
                                   : report::checks_text(list, {session.colour(), options.all})};
}

}  // namespace willrun::cli
