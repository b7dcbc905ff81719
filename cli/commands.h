#pragma once

#include <string>

#include "cli/options.h"
#include "cli/session.h"

namespace willrun::cli {

enum class Status : std::uint8_t { clean = 0, findings = 1, failure = 2 };

/// Commands return their output whole, so one that throws `Error` has printed none of it.
struct Outcome {
  std::string output;
  Status status = Status::clean;
};

Outcome run_check(const Options& options, Session& session);
Outcome run_plan(const Options& options, Session& session);
Outcome run_who(const Options& options, Session& session);
Outcome run_pins(const Options& options, Session& session);
Outcome run_checks(const Options& options, Session& session);
Outcome run_cost(const Options& options, Session& session);
Outcome run_graph(const Options& options, Session& session);
Outcome run_report(const Options& options, Session& session);
Outcome run_comment(const Options& options, Session& session);
Outcome run_rules(const Options& options, Session& session);
Outcome run_init(const Options& options, Session& session);
Outcome run_completions(const Options& options, Session& session);

}  // namespace willrun::cli
