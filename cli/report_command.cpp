#include <fmt/core.h>

#include <cerrno>
#include <fstream>

#include "base/error.h"
#include "cli/audit.h"
#include "cli/commands.h"
#include "cli/history.h"
#include "report/page.h"

namespace willrun::cli {

Outcome run_report(const Options& options, Session& session) {
  const Repository& repository = session.open(options.source);
  Audit audit = run_audit(repository, {.with_notes = true});
  if (options.history > 0) add_history(options.history, repository, session, audit);
  std::string page = report::report_page(audit, make_overview(repository.analysis()));
  if (options.output == "-") return {std::move(page)};
  std::ofstream file(options.source.directory / options.output, std::ios::binary);
  if (!(file << page << std::flush)) {
    throw Error(fmt::format("cannot write `{}`: {}", options.output, std::generic_category().message(errno)));
  }
  return {};
}

}  // namespace willrun::cli
