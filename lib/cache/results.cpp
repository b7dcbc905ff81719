#include "cache/results.h"

#include "base/limits.h"
#include "cache/record.h"
#include "os/thread_pool.h"

namespace willrun::cache {
namespace {

/// Enough for the last commit, the index, and a branch or two.
constexpr std::size_t answers_for_question = 4;

std::string digest_of_listings(const Trees& trees) {
  std::string listings;
  for (const Tree* tree : trees) {
    for (const Entry& entry : tree->entries()) {
      listings.append(entry.path).append({'\0', static_cast<char>(entry.kind)});
    }
    listings += '\0';
  }
  return digest(listings);
}

/// In all the trees.
std::string state_of(std::string_view path, const Trees& trees) {
  std::string state;
  for (const Tree* tree : trees) {
    const Entry* entry = tree->find(path);
    if (!entry || !entry->object.empty()) {
      add_field(state, entry ? entry->object : "");
      continue;
    }
    const EntryContents contents = tree->peek(*entry);
    add_field(state, digest(contents.text) + contents.problem);
  }
  return state;
}

}  // namespace

// What is stored under a question is a record of answers, the latest first. Each has the digest of the listings, a
// record of paths with their states, and its text.

std::optional<std::string> Results::recall(std::string_view question, const Trees& trees) {
  const std::string stored = store_.get(record_of({circumstances_, question}));
  if (stored.empty()) return std::nullopt;
  const std::string listings = digest_of_listings(trees);
  Memo<std::string_view, std::string> states;
  for (const std::string_view kept : fields_of(stored)) {
    const auto parts = fields_of(kept);
    if (parts.size() != 3 || parts[0] != listings) continue;
    const auto files = fields_of(parts[1]);
    std::atomic<bool> holds = files.size() % 2 == 0;
    parallel_for(files.size() / 2, [&](std::size_t index) {
      const std::string_view path = files[2 * index];
      if (holds && states.get(path, [&] { return state_of(path, trees); }) != files[2 * index + 1]) holds = false;
    });
    if (!holds) continue;
    for (std::size_t index = 0; index < files.size(); index += 2) relied_on_.emplace(files[index]);
    return std::string(parts[2]);
  }
  return std::nullopt;
}

void Results::keep(std::string_view question, const Trees& trees, std::string_view answer) const {
  std::set<std::string> paths = relied_on_;
  for (const Tree* tree : trees) {
    for (const SourceFile* file : tree->files_read()) {
      // A fetch would change the answer, and not the name of the blob.
      if (file->problem() == EntryContents::not_in_clone) return;
      paths.insert(file->path());
    }
  }
  std::string files;
  for (const std::string& path : paths) files += record_of({path, state_of(path, trees)});
  const std::string listings = digest_of_listings(trees);
  const std::string latest = record_of({listings, files, answer});

  const std::string key = record_of({circumstances_, question});
  const std::string stored = store_.get(key);
  std::string answers = record_of({latest});
  std::size_t count = 1;
  for (const std::string_view kept : fields_of(stored)) {
    if (kept == latest) continue;
    if (++count > answers_for_question || answers.size() + kept.size() > limits::file_bytes / 2) break;
    add_field(answers, kept);
  }
  store_.put(key, answers);
}

}  // namespace willrun::cache
