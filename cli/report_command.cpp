#include <fmt/format.h>

#include "audit/audit.h"
#include "base/error.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/history.h"
#include "os/atomic_write.h"
#include "report/page/page.h"

namespace willrun::cli {

namespace {

std::filesystem::path output_file(const Options& options, const Repository& repository) {
  std::filesystem::path file = std::filesystem::canonical(options.source.directory) / options.output;
  const std::string inside = path::normalize(file.lexically_relative(repository.root()).string());
  // A repository could plant a symlink under a likely name.
  std::error_code absent;
  if (!path::escapes(inside) && (std::filesystem::is_symlink(file, absent) || !repository.tree().resolve(inside))) {
    throw Error(
        fmt::format("cannot write `{}`: it is a symlink in the repository, or lies behind one", options.output));
  }
  return file;
}

void add_cost(std::size_t commits, const Repository& repository, Overview& overview) {
  const std::optional<Git>& git = repository.git();
  if (!git) {
    overview.why_no_cost = "There is no history to replay: this folder is not in a git repository.";
  } else if (!repository.commit() && !git->find_commit("HEAD")) {
    overview.why_no_cost = "There is no history to replay: this repository has no commit yet.";
  } else {
    try {
      overview.cost = replay_cost(commits, repository);
    } catch (const Error& error) {
      // The rest of the report needs no history.
      overview.why_no_cost = fmt::format("The history could not be read: {}", error.what());
    }
  }
}

}  // namespace

Outcome run_report(const Options& options, Session& session) {
  const Repository& repository = session.open(options.source);
  Audit audit = run_audit(repository, {.with_notes = true});
  if (options.history > 0) add_history(options.history, repository, session, audit);
  Overview overview = make_overview(repository.analysis());
  add_cost(options.history > 0 ? options.history : default_cost_commits, repository, overview);
  std::string page = report::report_page(audit, overview);
  if (options.output == "-") return {std::move(page)};
  write_atomically(output_file(options, repository), page);
  return {};
}

}  // namespace willrun::cli
