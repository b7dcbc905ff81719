#include "cli/commands.h"

namespace willrun::cli {

Outcome run_cost(const Options& /*options*/, Session& /*session*/) { return {}; }

}  // namespace willrun::cli
