#pragma once

#include <functional>
#include <optional>
#include <ostream>
#include <string_view>

#include "cli/repository.h"

namespace willrun::cli {

/// One run of the program. It owns the repository that the command opens, so that `main` can exit without freeing it.
class Session {
 public:
  /// Where standard output goes.
  enum class Display : std::uint8_t { file, terminal, colour_terminal };

  Session(std::ostream& out, std::ostream& errors, Display display) : out_(out), errors_(errors), display_(display) {}

  /// Does what the arguments ask and returns the exit status. `arguments` leaves out the program's name.
  int run(const Strings& arguments);

  /// See `Repository`'s constructor.
  const Repository& open(const SourceOptions& source, const std::string& anchor = {});
  /// What `compute` gives, from the cache if it has that. Besides the arguments and the open repository, the outcome
  /// may depend only on `question`, and on the files at `revision` unless that is empty.
  Outcome answer(std::string_view question, const std::string& revision, const std::function<Outcome()>& compute);
  /// One line on standard error.
  void tell(std::string_view message);
  bool colour() const { return display_ == Display::colour_terminal; }
  bool on_terminal() const { return display_ != Display::file; }

 private:
  void write(const std::string& output);

  std::ostream& out_;
  std::ostream& errors_;
  Display display_;
  Strings arguments_;
  /// How many lines `tell` has written.
  std::size_t told_ = 0;
  std::optional<Repository> repository_;
};

}  // namespace willrun::cli
