#include <fmt/format.h>

#include "base/error.h"
#include "cli/commands.h"
#include "report/data/json.h"
#include "report/text/text.h"
#include "views/who.h"

namespace willrun::cli {

Outcome run_who(const Options& options, Session& session) {
  const Repository& repository = session.open(options.source);
  std::vector<FileUsers> files;
  for (const std::string& typed : options.paths) {
    const std::string file = repository.tree_path(typed);
    const Tree& tree = repository.tree();
    const std::string real = tree.resolve(file).value_or(file);
    if (!file.empty() && !tree.find(file) && !tree.find(real) && !tree.is_directory(real)) {
      session.tell(fmt::format("`{}` is not in the repository, so it is taken as a new file", file));
    }
    files.push_back(who_uses(repository.analysis(), file));
  }
  return {options.format == "json" ? report::who_json(files)
                                   : report::who_text(files, {session.colour(), options.all})};
}

}  // namespace willrun::cli
