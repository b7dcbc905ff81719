#include "report/history_wording.h"

#include <fmt/format.h>

#include "base/wording.h"

namespace willrun::report {

std::string describe_replay(const Replay& replay) {
  const std::string commits = counted(replay.commits, "commit");
  if (replay.changed == 0) return fmt::format("none of the last {} changed these files", commits);
  std::string text =
      fmt::format("{} of the last {} changed these files without starting the job", replay.missed, commits);
  const std::size_t started = replay.changed - replay.missed - replay.undecided;
  if (started > 0) text += fmt::format("; {} more did start it", started);
  if (replay.undecided > 0)
    text += fmt::format("; {} more may have", replay.undecided) + (started > 0 ? "" : " started it");
  return text;
}

std::string describe_extent(const HistoryExtent& extent) {
  const std::string_view why = extent.shallow                  ? ", all that this shallow clone has"
                               : extent.commits < extent.asked ? ", the whole history"
                                                               : "";
  return fmt::format("Replayed {} against today's gates{}.", counted(extent.commits, "commit"), why);
}

}  // namespace willrun::report
