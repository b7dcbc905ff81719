#include "cache/results.h"

#include "base/limits.h"
#include "cache/record.h"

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

/// Tells the states of files, and reads each at most once.
class FileStates {
 public:
  explicit FileStates(const Trees& trees) : trees_(trees) {}

  /// In all the trees.
  const std::string& of(std::string_view path) {
    const auto [known, is_new] = states_.try_emplace(std::string(path));
    if (!is_new) return known->second;
    for (const Tree* tree : trees_) {
      const Entry* entry = tree->find(path);
      add_field(known->second, entry ? state_of(*tree, *entry) : "");
    }
    return known->second;
  }

 private:
  static std::string state_of(const Tree& tree, const Entry& entry) {
    if (!entry.object.empty()) return entry.object;
    const EntryContents contents = tree.peek(entry);
    return digest(contents.text) + contents.problem;
  }

  const Trees& trees_;
  TextMap<std::string> states_;
};

}  // namespace

// What is stored under a question is a record of answers, the latest first. Each has the digest of the listings, a
// record of paths with their states, and its text.

std::optional<std::string> Results::recall(std::string_view question, const Trees& trees) {
  const std::string stored = store_.get(record_of({circumstances_, question}));
  if (stored.empty()) return std::nullopt;
  const std::string listings = digest_of_listings(trees);
  FileStates states(trees);
  for (const std::string_view kept : fields_of(stored)) {
    const auto parts = fields_of(kept);
    if (parts.size() != 3 || parts[0] != listings) continue;
    const auto files = fields_of(parts[1]);
    std::size_t same = 0;
    while (same + 1 < files.size() && states.of(files[same]) == files[same + 1]) same += 2;
    if (same < files.size()) continue;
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
  FileStates states(trees);
  std::string files;
  for (const std::string& path : paths) files += record_of({path, states.of(path)});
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
