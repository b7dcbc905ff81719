#include "cli/options.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include <array>
#include "base/error.h"
#include "base/limits.h"
#include "base/lists.h"
#include "base/regex.h"
#include "base/wording.h"
#include "cli/choices.h"
#include "cli/commands.h"
#include "cli/manual/manual.h"
#include "online/addresses.h"
#include "rules/registry.h"

namespace willrun::cli {
namespace {

using Take = std::function<void(const std::string&)>;

/// What the definitions fill in: the options when they parse, and for the completions the words that each one takes.
struct Defined : Options {
  std::map<const CLI::Option*, Strings> choices;
};

/// An empty value is refused, because it is usually an unset shell variable and would pass for the default.
CLI::Option* add_value(CLI::App& app, const std::string& name, const std::string& shown, Take take,
                       const std::string& help) {
  const auto take_each = [name, take = std::move(take)](const CLI::results_t& values) {
    for (const std::string& value : values) {
      if (value.empty()) throw Error(fmt::format("{} needs a value that is not empty", name));
      take(value);
    }
    return true;
  };
  return app.add_option(name, take_each, help)->type_name(shown)->take_all();
}

/// As `add_value`, for one of a few words. `noun` is what an error calls it.
CLI::Option* add_choice(CLI::App& app, Defined& options, const std::string& name, const std::string& noun,
                        const Strings& choices, const Take& take, const std::string& help) {
  const auto check = [=](const std::string& value) {
    require_choice(noun, value, choices);
    take(value);
  };
  CLI::Option* option = add_value(app, name, to_upper(noun), check, help);
  options.choices[option] = choices;
  return option;
}

Take into(std::string& text) {
  return [&text](const std::string& value) { text = value; };
}

Take into(Strings& texts) {
  return [&texts](const std::string& value) { add_unique(texts, value); };
}

Take into(std::map<std::string, std::string>& values) {
  return [&values](const std::string& pair) {
    if (!contains(pair, '=') || pair.front() == '=') throw Error(fmt::format("`{}` is not NAME=VALUE", pair));
    values[to_lower(before(pair, '='))] = after(pair, '=');
  };
}

void add_directory(CLI::App& app, SourceOptions& source) {
  add_value(
      app, "-C", "DIR", [&](const std::string& value) { source.directory /= value; }, "Start in DIR");
}

void add_source_options(CLI::App& app, SourceOptions& source) {
  const auto take_repository = [&](const std::string& value) {
    if (!Regex(R"([\w.-]+/[\w.-]+)").matches_whole(value)) throw Error(fmt::format("`{}` is not OWNER/NAME", value));
    source.repository = value;
  };
  const std::string group = "What to read";
  add_value(app, "--rev", "REV", into(source.revision), "A commit, instead of the files on disk")->group(group);
  app.add_flag("--staged", source.staged, "The index, instead of the files on disk")->group(group);
  add_value(app, "--repository", "OWNER/NAME", take_repository,
            "The value of github.repository (default: the remote's)")
      ->group(group);
}

void add_as_of(CLI::App& app, SourceOptions& source) {
  const auto take = [&](const std::string& value) {
    source.as_of = Date::parse(value);
    if (!source.as_of) throw Error(fmt::format("`{}` is not a date; write it as YYYY-MM-DD", value));
  };
  add_value(app, "--as-of", "DATE", take, "Measure ages from this day (default: today, or the date of --rev)");
}

void add_format(CLI::App& app, Defined& options, const Strings& formats) {
  add_choice(app, options, "--format", "format", formats, into(options.format),
             in_prose(formats, formats.size(), "or") + " (default: " + formats.front() + ")");
}

void add_history_option(CLI::App& app, Defined& options,
                        const std::string& help = "Rank findings by how many of the last N commits missed a job") {
  const auto take = [&](const std::string& value) {
    options.history = static_cast<std::size_t>(parse_integer(value).value_or(0));
    if (options.history == 0 || options.history > limits::history_commits) {
      throw Error(fmt::format("--history takes a number of commits from 1 to {}", limits::history_commits));
    }
  };
  add_value(app, "--history", "N", take, help);
}

void add_online_options(CLI::App& app, Defined& options) {
  const auto take_host = [&](const std::string& value) {
    const auto host = online::host_named(value);
    if (!host) throw Error(fmt::format("`{}` is not a host; give a name or an IP address, without a port", value));
    options.allowed_hosts.push_back(*host);
  };
  app.add_flag("--online", options.online, "Ask indexes, GitHub and download addresses whether each pin still exists");
  add_value(app, "--allow-host", "HOST", take_host, "Let --online ask this private or local host; repeatable");
}

void add_event_options(CLI::App& app, EventOptions& event) {
  for (CLI::Option* option : {
           add_value(app, "--changed", "FILE", into(event.changed), "A changed or new file; repeatable"),
           add_value(app, "--deleted", "FILE", into(event.deleted), "A deleted file; repeatable"),
           add_value(app, "--range", "A...B", into(event.range), "The files that differ in a range of commits"),
       }) {
    option->group("The change (default: this branch and its uncommitted work)");
  }
  for (CLI::Option* option : {
           add_value(app, "--event", "NAME", into(event.name), "pull_request (default), push, schedule..."),
           add_value(app, "--action", "TYPE", into(event.action), "The activity type (default: opened)"),
           add_value(app, "--base", "BRANCH", into(event.base),
                     "The pull request's target (default: the default branch)"),
           add_value(app, "--ref", "REF", into(event.ref), "The pushed branch or tag, which implies a push"),
           add_value(app, "--label", "LABEL", into(event.labels), "A label on the pull request; repeatable"),
           app.add_flag("--fork", event.fork, "The pull request comes from a fork"),
           app.add_flag("--draft", event.draft, "The pull request is a draft"),
           add_value(app, "--input", "NAME=VALUE", into(event.inputs),
                     "An input, which implies workflow_dispatch; repeatable"),
           add_value(app, "--assume", "NAME=VALUE", into(event.assumptions),
                     "A value that willrun cannot know, as in vars.GPU=on; repeatable"),
       }) {
    option->group("The event");
  }
}

CLI::App& add_command(CLI::App& app, Defined& options, Command command, const std::string& name,
                      const std::string& help) {
  CLI::App& added = *app.add_subcommand(name, help)->group("Commands");
  added.callback([&options, command] { options.command = command; });
  add_directory(added, options.source);
  added.add_flag("--no-cache", options.source.no_cache, "Neither read nor write the cache");
  return added;
}

void add_check(CLI::App& app, Defined& options) {
  CLI::App& check = add_command(app, options, run_check, "check",
                                "Report faults in the workflows, such as filters that miss a job's files");
  const auto take_level = [&](const std::string& value) { options.fail_on = severity_named(value); };
  check.add_option("PATH", options.paths, "A repository, or a folder or file in it to narrow what is shown")
      ->type_name("");
  add_format(check, options, {"text", "json", "github", "sarif", "lintrunner"});
  check.add_flag("--all", options.all, "Also show notes, and the places that could not be followed");
  add_choice(check, options, "--rule", "rule", rules::rule_names(), into(options.rules),
             "Run only this rule; repeatable")
      ->type_name("NAME");
  add_choice(check, options, "--fail-on", "level", {"error", "warning", "note", "never"}, take_level,
             "Exit with 1 at this level or above: error, warning (default), note or never");
  add_choice(check, options, "--with", "tool", {"shellcheck", "pyflakes"}, into(options.source.script_linters),
             "Also run shellcheck or pyflakes over the scripts; repeatable");
  add_online_options(check, options);
  add_history_option(check, options);
  add_value(check, "--since", "REV", into(options.since),
            "Show only the findings that this commit does not have; A...B is their merge base");
  check.add_flag("--fix", options.fix, "Apply the fixes that are certain");
  check.add_flag("--diff", options.diff, "Print those fixes as a patch, and change nothing");
  add_value(check, "--add-ignores", "REASON", into(options.ignore_reason),
            "Add today's findings to the configuration's ignores");
  add_as_of(check, options.source);
  add_source_options(check, options.source);
}

void add_plan(CLI::App& app, Defined& options) {
  CLI::App& plan = add_command(app, options, run_plan, "plan", "Show which jobs a change starts, and which it misses");
  add_format(plan, options, {"text", "json"});
  plan.add_flag("--all", options.all, "List every job with its check names");
  add_value(plan, "--why", "JOB", into(options.why),
            "Explain one job: ID, FILE.yml:ID, CALLER/ID or its name on GitHub");
  add_event_options(plan, options.event);
  add_source_options(plan, options.source);
}

void add_who(CLI::App& app, Defined& options) {
  CLI::App& who =
      add_command(app, options, run_who, "who", "Show the jobs that use a file, and whether it starts them");
  who.add_option("FILE", options.paths, "A folder, or a file, which need not exist yet")->type_name("")->required();
  add_format(who, options, {"text", "json"});
  who.add_flag("--all", options.all, "Show the evidence for every job, however alike");
  add_source_options(who, options.source);
}

void add_pins(CLI::App& app, Defined& options) {
  CLI::App& pins = add_command(app, options, run_pins, "pins", "List each pinned version and where it is written");
  pins.add_option("NAME", options.names, "Only this package, tool, image or action")->type_name("");
  add_format(pins, options, {"text", "json"});
  pins.add_flag("--all", options.all, "Name every job that uses a place, however many");
  add_online_options(pins, options);
  add_as_of(pins, options.source);
  add_source_options(pins, options.source);
}

void add_checks(CLI::App& app, Defined& options) {
  CLI::App& checks =
      add_command(app, options, run_checks, "checks", "List a pull request's checks, and which are safe to require");
  add_format(checks, options, {"text", "json"});
  checks.add_flag("--all", options.all, "List every check, however alike");
  add_source_options(checks, options.source);
}

void add_cost(CLI::App& app, Defined& options) {
  CLI::App& cost = add_command(app, options, run_cost, "cost", "Rank jobs by their runs over recent commits");
  add_format(cost, options, {"text", "json"});
  cost.add_flag("--all", options.all, "List every job that starts");
  add_history_option(cost, options, "Replay the last N commits (default: 200)");
  add_source_options(cost, options.source);
}

void add_graph(CLI::App& app, Defined& options) {
  CLI::App& graph = add_command(app, options, run_graph, "graph", "Draw the jobs with their needs and calls");
  graph.add_option("WORKFLOW", options.workflow, "Only this file and those linked to it")->type_name("");
  add_format(graph, options, {"dot", "mermaid", "json"});
  graph.add_flag("--plan", options.with_plan,
                 "Mark what the change starts; implied by the options of a change or event");
  add_event_options(graph, options.event);
  add_source_options(graph, options.source);
}

void add_report(CLI::App& app, Defined& options) {
  CLI::App& report = add_command(app, options, run_report, "report", "Write the whole audit as one HTML page");
  add_value(report, "-o,--output", "FILE", into(options.output), "The file to write, or - for standard output")
      ->required();
  add_history_option(report, options, "Rank findings by the last N commits; cost replays those, or else 200");
  add_as_of(report, options.source);
  add_source_options(report, options.source);
}

void add_comment(CLI::App& app, Defined& options) {
  CLI::App& comment = add_command(app, options, run_comment, "comment", "Write the comment for a pull request");
  comment.add_flag("--post", options.post, "In GitHub Actions, keep one comment on the pull request up to date");
  add_value(comment, "--author", "LOGIN", into(options.author), "Whose comment to keep (default: the token's owner)");
  add_as_of(comment, options.source);
  add_event_options(comment, options.event);
  for (const char* name : {"--event", "--action"}) comment.remove_option(comment.get_option(name));
  add_source_options(comment, options.source);
}

void add_rules(CLI::App& app, Defined& options) {
  CLI::App& rules = add_command(app, options, run_rules, "rules", "List the rules, or explain one");
  options.choices[rules.add_option("NAME", options.rules, "The rule to explain")->type_name("")] = rules::rule_names();
  add_format(rules, options, {"text", "markdown"});
}

void add_init(CLI::App& app, Defined& options) {
  CLI::App& init = add_command(app, options, run_init, "init", "Set up the commit hook and the pull request bot");
  const auto take_action = [&](const std::string& value) {
    if (!Regex(R"([\w.-]+/[\w./-]+@[\w./-]+)").matches_whole(value))
      throw Error(fmt::format("`{}` is not OWNER/NAME@REF", value));
    options.action = value;
  };
  init.add_flag("--hook", options.hook, "Add the hook to .pre-commit-config.yaml (default: the hook and the bot)");
  init.add_flag("--bot", options.bot, "Write .github/workflows/willrun.yml");
  add_value(init, "--action", "OWNER/NAME@REF", take_action, "The action that the bot's workflow uses");
}

void add_completions(CLI::App& app, Defined& options) {
  CLI::App& command = add_command(app, options, run_completions, "completions", "Print a shell's completions");
  add_choice(command, options, "SHELL", "shell", {"bash", "zsh", "fish"}, into(options.shell), "bash, zsh or fish")
      ->type_name("")
      ->required();
}

Strings command_names(const CLI::App& app) {
  Strings names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  return names;
}

/// CLI11 would only list the arguments that it has left over.
void refuse_extras(const CLI::App& app) {
  Strings extras = app.remaining();
  std::erase(extras, "--");
  if (extras.empty()) return;
  const std::string& extra = extras.front();
  const bool is_top = app.get_parent() == nullptr;
  if (is_top && !extra.starts_with('-')) require_choice("command", extra, command_names(app));
  std::string advice = fmt::format("see `willrun {}--help`", is_top ? "" : app.get_name() + " ");
  if (!extra.starts_with('-')) throw Error(fmt::format("unexpected argument `{}`; {}", extra, advice));
  Strings known;
  for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  if (const std::string guess = did_you_mean(before(extra, '='), known); !guess.empty()) advice = guess;
  if (is_top && !app.get_subcommands().empty()) advice = "a command's options go after its name";
  throw Error(fmt::format("unknown option `{}`; {}", extra, advice));
}

constexpr auto examples = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"willrun check", "Audit this repository"},
    {"willrun plan", "What will this branch start as a pull request?"},
    {"willrun plan --changed src/a.c --fork", "The same for one file, from a fork"},
    {"willrun who ci/setup.sh", "Which jobs use this script?"},
});

std::string help_footer() {
  std::string text = "Examples:\n";
  for (const auto& [line, purpose] : examples) text += fmt::format("  {:39}{}\n", line, purpose);
  return text +
         "\n`willrun COMMAND --help` lists a command's options.\n"
         "Exit status: 0 nothing at the failing level, 1 findings, 2 could not run.";
}

void define(CLI::App& app, Defined& options) {
  app.name("willrun");
  app.description("Will this change run the jobs that test it? A linter and trigger analyzer for GitHub Actions.");
  app.allow_extras()->require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
#if CLI11_VERSION_MAJOR > 2 || CLI11_VERSION_MINOR > 5
  // It would run the examples' columns together.
  app.get_formatter()->enable_footer_formatting(false);
#endif
  app.set_version_flag("--version", std::string("willrun " WILLRUN_VERSION));
  add_directory(app, options.source);
  for (const auto add : {add_check, add_plan, add_who, add_pins, add_checks, add_cost, add_graph, add_report,
                         add_comment, add_rules, add_init, add_completions}) {
    add(app, options);
  }
  // Set last, or the commands would inherit it.
  app.footer(help_footer());
}

CommandHelp help_of(const CLI::App& app, Defined& options) {
  CommandHelp command{app.get_name(), app.get_description()};
  for (const CLI::Option* option : app.get_options()) {
    ArgumentHelp argument{.help = option->get_description(), .choices = options.choices[option]};
    for (const std::string& name : option->get_snames()) argument.flags.push_back('-' + name);
    for (const std::string& name : option->get_lnames()) argument.flags.push_back("--" + name);
    if (option->get_expected_max() > 0)
      argument.value = argument.flags.empty() ? option->get_name() : option->get_type_name();
    (argument.flags.empty() ? command.operand : command.options.emplace_back()) = argument;
  }
  return command;
}

}  // namespace

ProgramHelp describe_program() {
  CLI::App app;
  Defined options;
  define(app, options);
  ProgramHelp program{help_of(app, options), {}, {examples.begin(), examples.end()}};
  for (const CLI::App* command : app.get_subcommands({})) program.commands.push_back(help_of(*command, options));
  return program;
}

Options parse_options(const Strings& arguments) {
  CLI::App app;
  Defined options;
  define(app, options);
  try {
    app.parse(Strings(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return {.reply = app.help()};
  } catch (const CLI::CallForVersion& version) {
    return {.reply = fmt::format("{}\n", version.what())};
  } catch (const CLI::ParseError& error) {
    throw Error(error.what());
  }
  refuse_extras(app);
  for (const CLI::App* command : app.get_subcommands()) refuse_extras(*command);
  if (options.source.staged && !options.source.revision.empty()) throw Error("give --rev or --staged, not both");
  if (!options.allowed_hosts.empty() && !options.online) throw Error("--allow-host has no effect without --online");
  // A repository's own .pre-commit-config.yaml can add arguments to the hook.
  if (options.online && options.source.staged)
    throw Error("--staged is for the commit hook, which never goes --online");
  if (!options.command) {
    const Strings names = command_names(app);
    throw Error(fmt::format("name a command: {}; see `willrun --help`", quoted_list(names, names.size(), "or")));
  }
  return static_cast<const Options&>(options);
}

}  // namespace willrun::cli
