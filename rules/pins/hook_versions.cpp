#include <fmt/format.h>

#include <array>

#include "base/path.h"
#include "base/wording.h"
#include "pins/copies.h"
#include "rules/pins/job_rows.h"
#include "rules/pins/pin_checks.h"

namespace willrun::rules {
namespace hook_versions {
namespace {

using pins::Pin;

/// The repositories of their hooks are tagged with the linter's own versions.
constexpr std::string_view linters =
    "autoflake autopep8 bandit black clang-format codespell cpplint docformatter eslint flake8 golangci-lint isort "
    "mdformat mypy prettier pycodestyle pydocstyle pylint pyupgrade ruff sqlfluff stylelint typos yamllint yapf zizmor";

struct LinterAction {
  std::string_view action;
  std::string_view linter;
};

/// Each runs the linter that its input `version` names.
constexpr auto linter_actions = std::to_array<LinterAction>({
    {"astral-sh/ruff-action", "ruff"},
    {"chartboost/ruff-action", "ruff"},
    {"golangci/golangci-lint-action", "golangci-lint"},
    {"psf/black", "black"},
});

struct Hook {
  std::string linter;
  std::string text;
  Version version;
  Span span;
};

std::string linter_of(std::string_view address) {
  const std::string name = to_lower(path::name(without_suffix(without_suffix(address, "/"), ".git")));
  return std::string(without_suffix(without_suffix(without_prefix(name, "mirrors-"), "-mirror"), "-pre-commit"));
}

std::vector<Hook> read_hooks(const Analysis& repo) {
  static const Regex frozen(R"(#\s*frozen:\s*(\S+))");
  static const Regex release(R"(v?\d+(?:\.\d+)+)");
  std::vector<Hook> hooks;
  for (const yaml::Node& entry : repo.footprints().document(".pre-commit-config.yaml")["repos"].items) {
    const std::string linter = linter_of(entry["repo"].text());
    const yaml::Node& rev = entry["rev"];
    if (!is_listed(linter, linters) || !rev.is_scalar()) continue;
    // A hook may bring another release than its repository's.
    const std::string_view whole = entry.span.text();
    if (contains(whole, linter + "==") || contains(whole, linter + '@')) continue;
    const auto comment = frozen.find(rev.span.file->line_text(rev.span.line()));
    const std::string_view text = comment ? (*comment)[1] : rev.text();
    const auto version = release.matches_whole(text) ? Version::parse(text) : std::nullopt;
    if (version) hooks.push_back({linter, std::string(without_prefix(text, "v")), *version, rev.span});
  }
  return hooks;
}

class HookComparison {
 public:
  HookComparison(const Analysis& repo, std::vector<Hook> hooks) : repo_(repo), hooks_(std::move(hooks)), rows_(repo) {}

  void compare(const std::string& linter, Findings& out) {
    std::vector<Pin> differing = action_pins(linter);
    for (const Pin& pin : std::ranges::equal_range(repo_.pins().pins, linter, {}, &Pin::name)) {
      const bool is_package = pin.kind == pins::Kind::python || pin.kind == pins::Kind::npm;
      if (is_package && pin.reached) differing.push_back(pin);
    }
    std::erase_if(differing, [&](const Pin& pin) { return !differs(pin); });
    std::vector<const Pin*> run;
    std::vector<Evidence> runs;
    for (const Pin& pin : differing) {
      const Span place = pin.jobs.empty() ? pin.use : where_run(pin);
      if (!place) continue;
      run.push_back(&pin);
      add_unique(runs, Evidence{place, fmt::format("runs `{}`", linter)});
    }
    if (run.empty()) return;
    const Hook& hook = *std::ranges::find(hooks_, linter, &Hook::linter);
    std::vector<Evidence> evidence{{hook.span, fmt::format("the hook is at `{}`", hook.text)}};
    for (const Pin* pin : run) add_unique(evidence, Evidence{pin->span, fmt::format("`{}`", pin->version)});
    append(evidence, runs);
    out.push_back({.span = run.front()->span,
                   .message = fmt::format("CI runs `{}` {}, but its pre-commit hook is at {}", linter,
                                          in_prose(pins::versions_of(run)), hook.text),
                   .help = "use one version in both, or run the hook in CI, so that a commit which passes it passes CI",
                   .subjects = {linter},
                   .evidence = std::move(evidence),
                   .identity = linter});
  }

 private:
  bool differs(const Pin& pin) const {
    const auto version = Version::parse(pin.version);
    return version && std::ranges::none_of(hooks_, [&](const Hook& hook) {
             return hook.linter == pin.name && (pin.series ? hook.version.starts_like(*version, version->release.size())
                                                           : hook.version == *version);
           });
  }

  /// Each has its step as its use, and no jobs.
  std::vector<Pin> action_pins(const std::string& linter) {
    const auto runs_linter = [&](const Step& step) {
      return step.uses && std::ranges::any_of(linter_actions, [&](const LinterAction& row) {
               return row.linter == linter && row.action == step.uses->repository;
             });
    };
    std::vector<Pin> found;
    if (std::ranges::find(linter_actions, linter, &LinterAction::linter) == linter_actions.end()) return found;
    for (const JobReach* job : repo_.reach().jobs()) {
      if (!job->job.job->uses && std::ranges::none_of(job->job.job->steps, runs_linter)) continue;
      rows_.visit(*job, [&](const rows::Row& row) {
        for (const Step& step : row.job.steps) {
          if (!runs_linter(step)) continue;
          const rows::Written version = rows::written_in(row, step.with["version"]);
          found.push_back({.name = linter,
                           .version = std::string(without_prefix(version.text, "v")),
                           .span = version.span,
                           .use = step.span,
                           .series = std::ranges::count(version.text, '.') < 2});
        }
      });
    }
    return found;
  }

  /// A job may install a linter among its other requirements and never run it, or run only the hook.
  Span where_run(const Pin& pin) {
    for (const JobReach* job : repo_.reach().jobs()) {
      if (!has(pin.jobs, &job->footprint)) continue;
      const auto& programs = programs_.get(job, [&] { return programs_of(*job); });
      if (const auto found = programs.find(pin.name); found != programs.end()) return found->second;
    }
    return {};
  }

  TextMap<Span> programs_of(const JobReach& job) {
    TextMap<Span> programs;
    std::vector<const Job*> seen;
    rows_.follow(
        job, [&](const rows::Row& row) { return add_unique(seen, &row.job); },
        [&](const rows::Row& /*row*/, const std::vector<rows::RowStep>& steps) {
          for (const rows::RowStep& step : steps) {
            for (const rows::Command& command : step.commands)
              programs.emplace(before(path::name(command.words.front()), '='), command.span);
          }
        });
    return programs;
  }

  const Analysis& repo_;
  std::vector<Hook> hooks_;
  rows::JobRows rows_;
  Memo<const JobReach*, TextMap<Span>> programs_;
};

}  // namespace
}  // namespace hook_versions

void check_hook_versions(const Analysis& repo, Findings& out) {
  const auto hooks = hook_versions::read_hooks(repo);
  Strings linters;
  for (const auto& hook : hooks) add_unique(linters, hook.linter);
  hook_versions::HookComparison comparison(repo, hooks);
  for (const std::string& linter : linters) comparison.compare(linter, out);
}

}  // namespace willrun::rules
