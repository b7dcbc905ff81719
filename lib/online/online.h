#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/text.h"

/// Asks package indexes, GitHub and download addresses whether a version is still there.
namespace willrun::online {

enum class Service : std::uint8_t { python, npm, crates, github, download };

/// Every text here may come from a repository, and is checked before it is used.
struct Question {
  Service service = Service::python;
  /// A package, `owner/repository`, or a download's address.
  std::string name;
  std::string version;
  /// Whether the version stands for the newest of a series.
  bool series = false;
  /// The tag, branch or commit, for GitHub.
  std::string ref;
  /// The addresses of Python indexes; none for PyPI.
  Strings indexes;
  /// Why an answer would prove nothing, if so. Then nobody is asked.
  std::string obstacle;

  auto operator<=>(const Question&) const = default;
};

enum class State : std::uint8_t { unknown, exists, yanked, gone };

std::string_view name_of(State state);

struct Answer {
  State state = State::unknown;
  /// Who said what, or why nothing is known; empty for what exists.
  std::string reason;
  /// The newest release, when that is later than the version asked about.
  std::string newer;
};

using Answers = std::map<Question, Answer>;

constexpr std::string_view default_python_index = "https://pypi.org/simple";

/// docs/online.md lists these for users.
struct Bounds {
  std::size_t questions = 1'000;
  std::size_t at_once = 4;
  std::chrono::milliseconds one_request = std::chrono::seconds(20);
  std::chrono::milliseconds all_requests = std::chrono::minutes(5);
  int retries = 2;
  /// Before the first retry. It doubles for the next.
  std::chrono::milliseconds pause{500};
  int redirects = 5;
  std::size_t indexes = 8;
  std::size_t header_bytes = std::size_t{64} << 10U;
  std::size_t index_page_bytes = std::size_t{16} << 20U;
  std::size_t download_bytes = 512;
};

struct Inquiry {
  /// As `host_named` gives them. They may be private, and curl finds its own way to them.
  Strings allowed_hosts;
  Bounds bounds;
  /// Called at the start and after each answer, from one thread at a time.
  std::function<void(std::size_t done, std::size_t total)> progress;
};

/// Answers every question, a repeated one once. Whatever goes wrong makes an unknown.
Answers ask(const std::vector<Question>& questions, const Inquiry& inquiry);

}  // namespace willrun::online
