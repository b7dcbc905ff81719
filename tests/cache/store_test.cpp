#include "cache/store.h"

#include <random>

#include "base/limits.h"
#include "cache/record.h"
#include "cache/results.h"
#include "source/memory_tree.h"
#include "support/catch.h"
#include "support/scratch.h"

namespace willrun {
namespace {

std::uintmax_t bytes_in(const std::filesystem::path& folder) {
  std::uintmax_t bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) bytes += file.file_size();
  return bytes;
}

}  // namespace

TEST_CASE("a record gives back any fields, and garbage gives none that lie outside it", "[cache]") {
  std::mt19937 random(21);
  const auto some_text = [&] {
    std::string text(random() % 12, ' ');
    for (char& each : text) each = "0129:\0a-"[random() % 8];
    return text;
  };
  for (int round = 0; round < 2'000; ++round) {
    Strings fields(random() % 4);
    std::ranges::generate(fields, some_text);
    const std::string record = cache::record_of(fields);
    CHECK(std::ranges::equal(cache::fields_of(record), fields));
    const std::string garbage = some_text();
    CHECK(cache::record_of(cache::fields_of(garbage)).size() <= garbage.size());
  }
  CHECK(cache::fields_of("99999999999999999999999:a").empty());
  CHECK(cache::fields_of("1:a2:b").empty());
}

TEST_CASE("a stored value with any byte changed or lost is not there", "[cache]") {
  const Scratch folder;
  const cache::Store store(folder.path() / "kept");
  store.put("key", "value");
  REQUIRE(store.get("key") == "value");
  CHECK(store.get("other").empty());
  const std::string name = "kept/" + cache::digest("key");
  const std::string sound = folder.read(name);
  for (std::size_t at = 0; at < sound.size(); ++at) {
    std::string changed = sound;
    changed[at] ^= 1;
    for (const std::string& damaged : {changed, sound.substr(0, at)}) {
      folder.write(name, damaged);
      CHECK(store.get("key").empty());
    }
  }
}

TEST_CASE("the store stays within its bounds", "[cache]") {
  const Scratch folder;
  const cache::Store store(folder.path() / "kept");
  for (std::size_t key = 0; key < 2 * limits::cache_files; ++key) store.put(std::to_string(key), "small");
  CHECK(std::ranges::distance(std::filesystem::directory_iterator(folder.path() / "kept")) == limits::cache_files);
  const std::string large(3 * limits::mebibyte, 'x');
  for (int key = 0; key < 12; ++key) store.put(std::to_string(key), large);
  CHECK(bytes_in(folder.path() / "kept") <= limits::cache_bytes);
  CHECK(store.get("11").size() == large.size());
  store.put("huge", large + large);
  CHECK(store.get("huge").empty());
}

TEST_CASE("the store follows no link, and clears what is in its way", "[cache]") {
  const Scratch folder;
  folder.write("elsewhere/precious", "text");
  folder.symlink("linked", "elsewhere");
  cache::Store(folder.path() / "linked").put("key", "value");
  CHECK(bytes_in(folder.path() / "elsewhere") == 4);

  folder.symlink("kept/" + cache::digest("link"), "../elsewhere/precious");
  folder.write("kept/" + cache::digest("folder") + "/inner");
  const cache::Store store(folder.path() / "kept");
  for (const char* key : {"link", "folder"}) {
    CHECK(store.get(key).empty());
    store.put(key, "value");
    CHECK(store.get(key) == "value");
  }
  CHECK(folder.read("elsewhere/precious") == "text");

  const cache::Store blocked(folder.path() / "elsewhere/precious");
  blocked.put("key", "value");
  CHECK(blocked.get("key").empty());
}

TEST_CASE("an answer holds until a path or a file that was read changes", "[cache]") {
  const Scratch folder;
  const auto results = [&](const char* day) { return cache::Results(cache::Store(folder.path() / "kept"), day); };
  const auto recall = [&](const MemoryTree& tree) { return results("monday").recall("question", {&tree}); };
  const MemoryTree first{{"read", "1"}, {"unread", "1"}};
  first.read("read");
  results("monday").keep("question", {&first}, "answer");

  CHECK(recall({{"read", "1"}, {"unread", "2"}}) == "answer");
  CHECK_FALSE(recall({{"read", "2"}, {"unread", "1"}}));
  CHECK_FALSE(recall({{"read", "1"}, {"unread", "1"}, {"new", ""}}));
  CHECK_FALSE(recall({{"read", "1"}, {"renamed", "1"}}));
  CHECK_FALSE(results("tuesday").recall("question", {&first}));
  CHECK_FALSE(results("monday").recall("another", {&first}));

  SECTION("an answer that is built on a recalled one depends on its files") {
    const MemoryTree again{{"read", "1"}, {"unread", "1"}};
    cache::Results run = results("monday");
    REQUIRE(run.recall("question", {&again}));
    CHECK(again.files_read().empty());
    run.keep("later", {&again}, "built on it");
    const MemoryTree edited{{"read", "2"}, {"unread", "1"}};
    CHECK(results("monday").recall("later", {&again}));
    CHECK_FALSE(results("monday").recall("later", {&edited}));
  }
}

}  // namespace willrun
