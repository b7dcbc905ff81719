#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

namespace willrun {

struct ProcessResult {
  int status = 0;
  std::string output;
  std::string errors;
};

/// Runs a program from PATH, with no shell between. Throws `Error` when it cannot be started.
ProcessResult run_process(const Strings& arguments, std::string_view input = {});

}  // namespace willrun
