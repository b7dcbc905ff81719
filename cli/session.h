#pragma once

#include <optional>
#include <ostream>
#include <string_view>

#include "cli/repository.h"

namespace willrun::cli {

/// One run of the program. It owns the repository that the command opens, so that `main` can exit without freeing it.
class Session {
 public:
  Session(std::ostream& out, std::ostream& errors, bool colour) : out_(out), errors_(errors), colour_(colour) {}

  /// Does what the arguments ask and returns the exit status. `arguments` leaves out the program's name.
  int run(const Strings& arguments);

  /// See `Repository`'s constructor.
  const Repository& open(const SourceOptions& source, const std::string& anchor = {});
  /// One line on standard error.
  void tell(std::string_view message);
  bool colour() const { return colour_; }

 private:
  void write(const std::string& output);

  std::ostream& out_;
  std::ostream& errors_;
  bool colour_ = false;
  std::optional<Repository> repository_;
};

}  // namespace willrun::cli
