#include "base/lists.h"
#include "cli/asking.h"
#include "cli/commands.h"
#include "report/data/pins_json.h"
#include "report/text/pins_text.h"
#include "views/pin_list.h"

namespace willrun::cli {

Outcome run_pins(const Options& options, Session& session) {
  const PinList list = make_pin_list(session.open(options.source).analysis(), options.names);
  std::vector<const pins::Pin*> listed;
  for (const PinnedThing& thing : list) {
    for (const PinnedVersion& version : thing.versions) append(listed, version.pins);
  }
  const online::Answers answers = options.online ? ask_about(listed, options, session) : online::Answers();
  return {options.format == "json" ? report::pins_json(list, answers)
                                   : report::pins_text(list, {session.colour(), options.all}, answers)};
}

}  // namespace willrun::cli
