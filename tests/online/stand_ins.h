#pragma once

#include <fmt/format.h>

#include <cstdlib>

#include "base/text.h"
#include "support/scratch.h"

namespace willrun {

/// Puts scripts before every program that `--online` could reach a network with. Each fails until it is given a body.
class StandInServices {
 public:
  StandInServices() {
    for (const char* program : {"curl", "gh", "npm"}) answer(program, "echo 'no network' >&2; exit 6");
    // Public by the rules, and never contacted, since curl is a stand-in too.
    answer("getent", "echo \"11.0.0.1 STREAM $2\"");
  }

  /// In `body`, `$last` is the last argument, and `reply STATUS BODY HEADER` prints a response.
  void answer(const std::string& program, std::string_view body) const {
    programs_.write(program + ".log");
    programs_.write(program, fmt::format(R"(#!/bin/sh
echo "$*" >>"$0.log"
for last; do :; done
reply() {{ printf 'HTTP/2 %s \r\n%s\r\n\r\n%s' "$1" "${{3:-server: stand-in}}" "$2"; }}
{}
)",
                                         body));
    std::filesystem::permissions(programs_.path() / program, std::filesystem::perms::owner_all);
  }

  /// The arguments of each call since `answer`.
  Strings calls(const std::string& program) const {
    const std::string log = programs_.read(program + ".log");
    const auto lines = split_lines(log);
    return {lines.begin(), lines.end()};
  }

 private:
  Scratch programs_;
  ScopedVariable search_{"PATH", fmt::format("{}:{}", programs_.path().string(), std::getenv("PATH"))};
};

}  // namespace willrun
