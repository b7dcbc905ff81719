#pragma once

#include <cstddef>

/// Every bound on input and work. docs/limits.md lists them for users.
namespace willrun::limits {

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t mebibyte = 1024 * kibibyte;

// GitHub's own limits.
constexpr std::size_t workflow_bytes = mebibyte;
constexpr int yaml_depth = 50;
constexpr std::size_t expression_length = 21'000;
constexpr int expression_depth = 50;
constexpr int json_depth = 64;
constexpr std::size_t matrix_jobs = 256;
constexpr int workflow_call_depth = 10;
constexpr std::size_t called_workflows = 50;
constexpr int workflow_run_links = 3;
constexpr int action_depth = 9;
constexpr std::size_t filtered_files = 3'000;

// Ours.
constexpr std::size_t file_bytes = 4 * mebibyte;
constexpr std::size_t yaml_nodes = 200'000;
constexpr std::size_t matrix_combinations = 65'536;
constexpr std::size_t matrix_keys = 256;
constexpr std::size_t matrix_comparisons = 4'194'304;
constexpr std::size_t value_bytes = mebibyte;
constexpr std::size_t value_alternatives = 8;
constexpr int expression_brackets = 100;
constexpr std::size_t glob_length = 4'096;
constexpr std::size_t glob_expansions = 256;
constexpr std::size_t glob_expanded_bytes = 32 * kibibyte;
constexpr std::ptrdiff_t glob_brackets = 64;
constexpr std::size_t job_instances = 4'096;
constexpr std::size_t traced_uses = 20'000;
constexpr std::size_t commands_for_rows = 3'000;
constexpr std::size_t commands_for_new_rows = 20'000;
constexpr std::ptrdiff_t file_reentries = 5;
constexpr std::size_t data_file_bytes = 64 * kibibyte;
constexpr std::size_t glob_matches = 2'000;
/// As on Linux, so that a path with more leads nowhere on a runner either.
constexpr int symlink_hops = 40;
constexpr std::size_t shell_function_bodies = 16;
constexpr int shell_nesting = 100;
constexpr std::size_t shell_lookahead_bytes = 16 * mebibyte;
constexpr int shell_call_depth = 24;
constexpr std::size_t shell_loop_turns = 4'096;
constexpr std::size_t shell_steps = 200'000;
constexpr std::size_t shell_bytes_per_step = 512;
constexpr int shell_open_commands = 600;
constexpr std::size_t shell_regex_bytes = 8 * kibibyte;
constexpr std::size_t gate_entries = 20'000;
constexpr std::size_t file_groups = 10'000;
constexpr std::size_t history_commits = 100'000;
constexpr std::size_t toml_dots = 5'000;
constexpr std::size_t pin_word_bytes = 2 * kibibyte;
constexpr std::size_t pin_search_bytes = 64 * mebibyte;
constexpr std::size_t requirements_in_file = 2'000;
constexpr std::size_t versions_for_name = 32;
constexpr std::size_t bounds_in_series = 32;
constexpr std::size_t commands_after_download = 64;
constexpr std::size_t nightlies_in_file = 64;
constexpr std::size_t version_occurrences = 64;
constexpr std::size_t documents_for_word = 12;
constexpr std::size_t cache_files = 64;
constexpr std::size_t cache_bytes = 32 * mebibyte;

}  // namespace willrun::limits
