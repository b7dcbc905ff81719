#pragma once

#include <string_view>

#include "expr/syntax.h"

/// The keys that depend on the kind of job, and the names that expressions may use at each place. events.cpp and
/// shapes.h have the rest of the schema, and names the source.
namespace willrun::schema {

constexpr std::string_view calling_job_keys = "uses with secrets";
constexpr std::string_view running_job_keys =
    "runs-on steps env outputs defaults environment container services timeout-minutes cancel-timeout-minutes "
    "continue-on-error snapshot";
constexpr std::string_view input_keys = "description type required default options";
constexpr std::string_view secret_keys = "description required";
constexpr std::string_view output_keys = "description value";
constexpr std::string_view schedule_keys = "cron timezone";

using expr::Vocabulary;

constexpr Vocabulary constant{""};
constexpr Vocabulary workflow{"github inputs vars"};
constexpr Vocabulary workflow_env{"github inputs vars secrets"};
constexpr Vocabulary workflow_output{"github inputs vars jobs"};
constexpr Vocabulary job_condition{.contexts = "github inputs vars needs", .status_functions = true};
constexpr Vocabulary strategy{"github inputs vars needs"};
constexpr Vocabulary job{"github inputs vars needs strategy matrix"};
constexpr Vocabulary job_env{"github inputs vars needs strategy matrix secrets"};
constexpr Vocabulary job_defaults{"github inputs vars needs strategy matrix env"};
constexpr Vocabulary credentials{"github inputs vars needs strategy matrix env secrets"};
constexpr Vocabulary container_env{"github inputs vars needs strategy matrix job runner env steps secrets"};
constexpr Vocabulary environment_url{"github inputs vars needs strategy matrix job runner env steps"};
constexpr Vocabulary job_output{"github inputs vars needs strategy matrix job runner env steps secrets"};
constexpr Vocabulary snapshot_condition{.contexts = job.contexts, .status_functions = true};
constexpr Vocabulary step_condition{.contexts = environment_url.contexts, .status_functions = true, .hash_files = true};
constexpr Vocabulary step{.contexts = job_output.contexts, .hash_files = true};
constexpr Vocabulary anything{.contexts = job_output.contexts, .status_functions = true, .hash_files = true};

}  // namespace willrun::schema
