#include "cli/commands.h"

namespace willrun::cli {

Outcome run_checks(const Options& /*options*/, Session& /*session*/) { return {}; }

}  // namespace willrun::cli
