// Which files are surveyed, and which jobs come to each place in them.
#include "base/limits.h"
#include "base/lists.h"
#include "base/path.h"
#include "base/regex.h"
#include "pins/sources.h"
#include "pins/survey/parts.h"

namespace willrun::pins {
namespace {

using Syntax = SurveyedFile::Syntax;

bool is_in_ci_folder(std::string_view file) { return is_listed(before(file, '/'), ci_folders); }

std::optional<Syntax> syntax_of(std::string_view file) {
  const std::string_view name = path::name(file);
  const std::string_view extension = path::extension(file);
  // A workflow that checks a lock file may be named after it.
  const bool is_lock =
      contains(name, ".lock.") || (contains(name, "-lock.") && path::parent(file) != ".github/workflows");
  if (is_lock || contains(file, "node_modules/") || contains(file, "ISSUE_TEMPLATE")) return {};
  if (is_version_file(file) || is_listed(name, "package.json go.mod setup.cfg tox.ini") || extension == ".toml")
    return Syntax::manifest;
  if (is_dockerfile(name) || is_listed(name, "Makefile justfile Justfile") ||
      is_listed(extension, ".sh .bash .ps1 .bat .cmd .mk .env"))
    return Syntax::script;
  if (extension == ".py" && !name.starts_with("test_") && !name.ends_with("_test.py")) return Syntax::python;
  if (is_listed(extension, ".yml .yaml") || (extension == ".json" && is_in_ci_folder(file))) return Syntax::yaml;
  return {};
}

bool sets_up(std::string_view file, Syntax syntax) {
  if (syntax == Syntax::script || is_in_ci_folder(file)) return true;
  if (syntax == Syntax::yaml) return is_listed(path::stem(file), "action") || contains(path::name(file), "compose");
  static const Regex telling("install|requirements|depend|prepare|matrix|(?:^|_)pins?[_.]");
  return syntax == Syntax::python && telling.found_in(path::name(file));
}

std::vector<std::string_view> lines_of_code(const SourceFile& source, Syntax syntax) {
  const std::string_view text = without_prefix(source.text(), byte_order_mark);
  std::vector<std::string_view> lines;
  bool in_docstring = false;
  bool continued = false;
  for (const std::string_view whole : split(text, source.line_end())) {
    const std::string_view line = trim(whole.substr(0, whole.find(" #")));
    if (syntax == Syntax::python && contains(line, R"(""")")) {
      if (line.find(R"(""")") == line.rfind(R"(""")")) in_docstring = !in_docstring;
      continue;
    }
    if (in_docstring || line.empty() || line.starts_with('#')) {
      continued = false;
      continue;
    }
    if (std::exchange(continued, line.ends_with('\\'))) {
      lines.back() = {lines.back().data(), line.data() + line.size()};
    } else {
      lines.push_back(line);
    }
  }
  return lines;
}

class FileReader {
 public:
  FileReader(const Footprints& footprints, const Tree& tree) : footprints_(footprints), tree_(tree) {}

  SurveyedFiles files;

  const SurveyedFile* read(std::string_view file_path, bool with_imports = true) {
    auto known = files.find(file_path);
    if (known == files.end()) {
      const auto syntax = syntax_of(file_path);
      const SourceFile* source = syntax ? tree_.read(file_path) : nullptr;
      if (!source || source->path() != file_path || source->text().size() > limits::workflow_bytes) return nullptr;
      known = files.emplace(file_path, parse(*source, *syntax)).first;
    }
    SurveyedFile& file = known->second;
    if (with_imports && file.syntax == Syntax::python && file.imports.empty()) read_imports(file);
    return &file;
  }

 private:
  SurveyedFile parse(const SourceFile& source, Syntax syntax) const {
    SurveyedFile file{&source, syntax, sets_up(source.path(), syntax), lines_of_code(source, syntax)};
    if (syntax != Syntax::manifest) read_assignments(file);
    if (syntax == Syntax::yaml && file.sets_up) read_keys(footprints_.document(source.path()), file);
    std::ranges::stable_sort(file.values, {}, [](const NamedValue& value) { return value.span.offset; });
    return file;
  }

  void read_imports(SurveyedFile& file) {
    if (!contains(file.source->text(), "=={") && !file.sets_up) return;
    static const Regex import(R"(^(?:from\s+\.?([\w.]+)\s+import|import\s+([\w.]+)))");
    for (const std::string_view line : file.lines) {
      const auto match = import.find(line);
      if (!match) continue;
      const std::string module = replace_all((*match)[(*match)[1].empty() ? 2 : 1], ".", "/") + ".py";
      const SurveyedFile* imported = read(path::join(path::parent(file.source->path()), module), false);
      if (!imported) imported = read(module, false);
      if (imported) add_unique(file.imports, imported);
    }
  }

  const Footprints& footprints_;
  const Tree& tree_;
};

}  // namespace

SurveyedFiles read_surveyed_files(const Footprints& footprints, const Tree& tree, const PlaceUsers& users) {
  FileReader reader(footprints, tree);
  for (const auto& [file, jobs] : users.files()) reader.read(file);
  for (const Entry& entry : tree.entries()) {
    if (!contains(entry.path, '/') || is_in_ci_folder(entry.path)) reader.read(entry.path);
  }
  return std::move(reader.files);
}

PlaceUsers::PlaceUsers(const JobGraph& graph, std::span<const JobInput> jobs) : graph_(graph) {
  for (const auto& [job, footprint] : jobs) {
    if (!footprint) continue;
    footprints_.emplace(job, footprint);
    for (const FileUse& use : footprint->uses) {
      if (use.is_directory() || use.kind == UseKind::tests) continue;
      Jobs& users = files_[use.path];
      if (use.certainty >= Certainty::guessed) users.push_back(footprint);
    }
  }
}

Jobs PlaceUsers::of(Span place) const {
  const Workflow* workflow = graph_.workflow(place.path());
  if (!workflow) {
    const auto users = files_.find(place.path());
    return users == files_.end() ? Jobs() : users->second;
  }
  if (const Job* job = job_at(*workflow, place)) return of_job(*workflow, *job);
  // A workflow's own variable serves the jobs that name it. If none does, their scripts may.
  const std::string_view key = trim(before(place.file->line_text(place.line()), ':'));
  Jobs naming;
  Jobs all;
  for (const Job& job : workflow->jobs) {
    append(all, of_job(*workflow, job));
    if (key != "default" && contains(job.node->span.text(), key)) append(naming, of_job(*workflow, job));
  }
  return naming.empty() ? all : naming;
}

const Jobs& PlaceUsers::of_job(const Workflow& workflow, const Job& job) const {
  // The empty entry ends a cycle of calls.
  const auto [entry, added] = callers_.try_emplace(&job);
  if (!added) return entry->second;
  Jobs users;
  if (const auto own = footprints_.find(&job); own != footprints_.end()) users.push_back(own->second);
  for (const JobRef& caller : graph_.callers(workflow)) add_all_unique(users, of_job(*caller.workflow, *caller.job));
  return entry->second = std::move(users);
}

}  // namespace willrun::pins
