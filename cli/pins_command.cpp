#include "cli/commands.h"
#include "report/data/pins_json.h"
#include "report/text/pins_text.h"
#include "views/pin_list.h"

namespace willrun::cli {

Outcome run_pins(const Options& options, Session& session) {
  const PinList list = narrowed(make_pin_list(session.open(options.source).analysis()), options.names);
  return {options.format == "json" ? report::pins_json(list)
                                   : report::pins_text(list, {session.colour(), options.all})};
}

}  // namespace willrun::cli
