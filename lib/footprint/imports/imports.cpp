#include "footprint/imports/imports.h"

#include <fmt/format.h>

#include <deque>
#include <set>

#include "base/lists.h"
#include "base/path.h"
#include "footprint/imports/modules.h"
#include "footprint/tools/pytest_config.h"

namespace willrun {
namespace {

/// The folder that holds the tests that a folder is among, or else the folder itself.
std::string_view component_of(std::string_view folder) {
  std::string_view component = folder;
  for (; !folder.empty(); folder = path::parent(folder)) {
    if (is_listed(path::name(folder), "test tests testing __tests__")) component = path::parent(folder);
  }
  return component;
}

bool holds_pytest_config(const deps::Catalog& catalog, const std::string& folder) {
  return std::ranges::any_of(split_words(pytest_config_names), [&](std::string_view name) {
    return read_pytest_config(catalog.tree(), path::join(folder, name)).has_value();
  });
}

/// pytest looks no higher than its configuration.
std::vector<std::string_view> conftests_from(const deps::Catalog& catalog, std::string_view folder) {
  std::vector<std::string_view> found;
  for (;; folder = path::parent(folder)) {
    if (const Entry* file = catalog.tree().find(path::join(folder, "conftest.py"))) found.emplace_back(file->path);
    if (folder.empty() || catalog.derived<holds_pytest_config>(std::string(folder))) return found;
  }
}

std::string_view folder_of(const FileUse& use) {
  return use.is_directory() ? without_suffix(use.path, "/") : path::parent(use.path);
}

}  // namespace

const Imports::Root* Imports::root_of(const FileUse& use) const {
  if ((use.kind != UseKind::tests && use.kind != UseKind::executes) || use.certainty == Certainty::mentioned ||
      (use.is_directory() ? !use.tests : !can_import(use.path))) {
    return nullptr;
  }
  const TestPattern pattern = use.tests.value_or(TestPattern());
  const auto read = [&] {
    auto root = std::make_unique<Root>();
    for (const Entry* file : use.files(catalog_.tree())) root->files.emplace_back(file->path);
    if (use.kind == UseKind::tests && (use.path.ends_with(".py") || has(pattern.names, "conftest.py")))
      root->conftests = conftests_from(catalog_, folder_of(use));
    return root;
  };
  return roots_.get(std::tuple(use.path, use.kind, pattern.names, pattern.ignored), read).get();
}

Imports::Chains Imports::near_imports(const Root& root, const FileUse& use) const {
  struct Importer {
    std::string_view path;
    std::string_view component;
    Chain chain;
    bool is_start = false;
  };
  std::deque<Importer> waiting;
  Chains chains;
  Paths recorded(root.files.begin(), root.files.end());
  for (const std::string_view file : root.files) waiting.push_back({file, component_of(path::parent(file)), {}, true});
  for (const std::string_view file : root.conftests) {
    if (!recorded.insert(file).second) continue;
    const Span start = Span::of(catalog_.tree().contents(*catalog_.tree().find(file)));
    chains.emplace_back(file, Chain().then({start, fmt::format("pytest loads `{}`", file)}));
    waiting.push_back({file, component_of(folder_of(use)), chains.back().second, true});
  }
  for (std::set<std::pair<std::string_view, std::string_view>> followed; !waiting.empty(); waiting.pop_front()) {
    const Importer& importer = waiting.front();
    const std::string importer_path(importer.path);
    for (const ImportedFile& file : imported_files(catalog_, importer_path)) {
      const bool is_inside = path::is_within(file.path, importer.component);
      if (!is_inside && !importer.is_start) continue;
      // The whole repository is no component, so there each imported module's folder is one.
      const std::string_view component =
          importer.component.empty() ? component_of(path::parent(file.path)) : importer.component;
      const bool is_new = recorded.insert(file.path).second;
      const bool goes_on = is_inside && !file.is_on_the_way && followed.emplace(file.path, component).second;
      if (!is_new && !goes_on) continue;
      const Chain chain = importer.chain.then({file.span, fmt::format("imports `{}`", file.path)});
      if (is_new) chains.emplace_back(file.path, chain);
      if (goes_on) waiting.push_back({file.path, component, chain});
    }
  }
  return chains;
}

Imports::Paths Imports::closure_of(const Root& root) const {
  std::vector<std::string_view> waiting = root.files;
  append(waiting, root.conftests);
  Paths reached(waiting.begin(), waiting.end());
  while (!waiting.empty()) {
    const std::string importer(waiting.back());
    waiting.pop_back();
    for (const ImportedFile& file : imported_files(catalog_, importer)) {
      if (reached.insert(file.path).second) waiting.push_back(file.path);
    }
  }
  return reached;
}

std::vector<FileUse> Imports::of(const Footprint& footprint) const {
  std::map<std::string_view, std::pair<const FileUse*, const Chain*>> surest;
  Paths run;
  for (const FileUse& use : footprint.uses) {
    const Root* root = root_of(use);
    if (!root) continue;
    run.insert(root->files.begin(), root->files.end());
    for (const auto& [file, chain] : root->near.get([&] { return near_imports(*root, use); })) {
      auto& best = surest[file];
      if (!best.first || use.certainty > best.first->certainty) best = {&use, &chain};
    }
  }
  std::vector<FileUse> uses;
  for (const auto& [file, way] : surest) {
    if (run.contains(file)) continue;
    const auto& [importer, chain] = way;
    uses.push_back({.path = std::string(file),
                    .kind = UseKind::imports,
                    .certainty = importer->certainty,
                    .via = Via::script,
                    .certain_sites = importer->certainty == Certainty::certain ? Sites{0} : Sites{},
                    .possible_sites = {0},
                    .calls = importer->calls,
                    .steps = importer->steps.followed_by(*chain)});
  }
  return uses;
}

bool Imports::may_reach(const Footprint& footprint, std::string_view file) const {
  return std::ranges::any_of(footprint.uses, [&](const FileUse& use) {
    const Root* root = root_of(use);
    return root && root->closure.get([&] { return closure_of(*root); }).contains(file);
  });
}

}  // namespace willrun
