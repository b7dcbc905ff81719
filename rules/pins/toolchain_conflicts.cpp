#include <fmt/format.h>

#include "base/path.h"
#include "deps/ecosystem.h"
#include "rules/pins/pin_checks.h"
#include "rules/pins/toolchain_choice.h"

namespace willrun::rules {
namespace toolchains {
namespace {

using pins::ToolchainRange;
using Ranges = std::vector<ToolchainRange>;

std::optional<Language> language_of(const FileUse& use) {
  if (use.package) {
    const deps::Ecosystem* ecosystem = use.package->ecosystem;
    if (ecosystem == &deps::go) return Language::go;
    if (ecosystem == &deps::cargo) return Language::rust;
    return ecosystem == &deps::python ? std::optional(Language::python) : std::nullopt;
  }
  for (const Language language : {Language::go, Language::python, Language::node}) {
    if (path::name(use.path) == manifest_of(language)) return language;
  }
  return std::nullopt;
}

class ConflictSearch {
 public:
  explicit ConflictSearch(const Analysis& repo) : repo_(repo), rows_(repo) {}

  void search(const JobReach& job) {
    const Ranges ranges = ranges_of(job.footprint);
    if (ranges.empty()) return;
    const bool doubts_all = has_own_suspect(job.footprint, ranges);
    const auto is_suspect = [&](const rows::Row& row) { return doubts_all || sets_up_suspect(row, ranges); };
    bool any = false;
    rows_.visit(job, [&](const rows::Row& row) { any = any || is_suspect(row); });
    if (!any) return;
    rows_.follow(job, is_suspect, [&](const rows::Row& row, const auto& steps) { judge(row, steps); });
  }

  void report(Findings& out) && {
    for (auto& [key, finding] : findings_) out.push_back(std::move(finding));
  }

 private:
  /// All that the job may meet, one for each wording.
  Ranges ranges_of(const Footprint& footprint) {
    std::set<std::pair<Language, std::string_view>> folders;
    for (const FileUse& use : footprint.uses) {
      if (const auto language = language_of(use))
        folders.emplace(*language, use.package ? without_suffix(use.package->folder, "/") : path::parent(use.path));
    }
    Ranges ranges;
    std::set<std::pair<Language, std::string_view>> seen;
    for (const auto& place : folders) {
      const auto& range = ranges_.get(
          place, [&] { return pins::toolchain_range(repo_.footprints().catalog(), place.first, place.second); });
      if (range && seen.emplace(range->language, range->text).second) ranges.push_back(*range);
    }
    return ranges;
  }

  static bool is_excluded(Language language, const std::optional<Version>& version, const Ranges& ranges) {
    return version && std::ranges::any_of(ranges, [&](const ToolchainRange& range) {
             return range.language == language && range.excludes(*version);
           });
  }

  /// Whether a toolchain file or a command, rather than a step's settings, names a version that may conflict.
  bool has_own_suspect(const Footprint& footprint, const Ranges& ranges) const {
    for (const ToolchainRange& range : ranges) {
      if (range.language != Language::rust) continue;
      const Span channel = pins::rust_channel(repo_.footprints().catalog(), path::parent(range.span.path()));
      if (is_excluded(Language::rust, pins::toolchain_version(channel.text()), ranges)) return true;
    }
    for (const auto& trace : footprint.traces) {
      for (const Acquisition& command : trace->acquisitions) {
        if (!is_listed(command.words.front(), "cargo rustup uv")) continue;
        const Language language = command.words.front() == "uv" ? Language::python : Language::rust;
        for (const std::string& word : command.words) {
          const std::string_view value = without_prefix(without_prefix(word, "+"), "--python=");
          if (contains(value, '.') && is_excluded(language, pins::toolchain_version(value), ranges)) return true;
        }
      }
    }
    return false;
  }

  bool sets_up_suspect(const rows::Row& row, const Ranges& ranges) const {
    Environment environment(repo_);
    for (const rows::RowStep& step : rows::steps_of(row)) environment.enter(step);
    return std::ranges::any_of(environment.history(),
                               [&](const Choice& each) { return is_excluded(each.language, each.version, ranges); });
  }

  void judge(const rows::Row& row, const std::vector<rows::RowStep>& steps) {
    Environment environment(repo_);
    for (const rows::RowStep& step : steps) {
      environment.enter(step);
      for (const rows::Command& command : step.commands) {
        const std::vector<Demand> demands = environment.run(command);
        const auto unmet =
            std::ranges::find_if(demands, [](const Demand& each) { return each.range.excludes(*each.choice.version); });
        if (unmet != demands.end()) add(*unmet, command, is_meant(*unmet, row, step, command));
      }
    }
  }

  /// Whether the job is ready for the command to fail, or tries a newer Node than the package promises.
  static bool is_meant(const Demand& demand, const rows::Row& row, const rows::RowStep& step,
                       const rows::Command& command) {
    const bool probes = demand.range.language == Language::node && row.job.strategy &&
                        !demand.range.asks_for_newer_than(*demand.choice.version);
    const std::string_view line = command.span ? trim(command.span.file->line_text(command.span.line())) : "";
    const bool is_tested = contains(line, "||") || line.starts_with("if ") || line.starts_with("! ");
    return probes || is_tested || step.may_continue_on_error || !command.certain;
  }

  static std::string outcome_of(const Demand& demand, const rows::Command& command) {
    if (demand.refuses == Verdict::yes) return fmt::format("`{}` refuses it here", command.words.front());
    if (demand.refuses == Verdict::no) return "`go` downloads a newer toolchain here, and uses that instead";
    return fmt::format("`{}` uses it on the project here", command.words.front());
  }

  void add(const Demand& demand, const rows::Command& command, bool meant) {
    const auto& [language, range, declared] = demand.range;
    const rows::Written& request = demand.choice.request;
    const bool matters = !meant && (demand.refuses == Verdict::yes || language == Language::node);
    const bool is_floor = language == Language::go || language == Language::rust;
    const std::string name = to_lower(title_of(language));
    Finding found{
        .severity = matters ? Severity::warning : Severity::note,
        .span = request.span,
        .message = fmt::format("CI uses {} {}, {} `{}` that {} declares", title_of(language), request.text,
                               is_floor ? "below the minimum" : "outside the range", range, declared.path()),
        .help = language == Language::go
                    ? fmt::format("use a newer Go, or follow the module with `go-version-file: {}`", declared.path())
                    : "use a version that the manifest allows, or change the manifest to allow this one",
        .subjects = {name},
        .identity = fmt::format("{} {} {}", name, request.text, declared.path())};
    const auto [entry, added] = findings_.try_emplace(found.identity, found);
    Finding& finding = entry->second;
    if (found.severity > finding.severity) {
      finding.severity = found.severity;
      finding.span = found.span;
    }
    add_unique(finding.evidence, Evidence{declared, fmt::format("declares `{}`", range)});
    // One command shows what becomes of each request.
    if (!shown_.emplace(found.identity, request.span, found.severity).second) return;
    add_unique(finding.evidence, Evidence{request.span, fmt::format("`{}`", request.text)});
    if (request.use) add_unique(finding.evidence, Evidence{request.use, fmt::format("sets up `{}`", request.text)});
    add_unique(finding.evidence, Evidence{command.span, outcome_of(demand, command)});
  }

  const Analysis& repo_;
  rows::JobRows rows_;
  Memo<std::pair<Language, std::string_view>, std::optional<ToolchainRange>> ranges_;
  std::map<std::string, Finding> findings_;
  std::set<std::tuple<std::string, Span, Severity>> shown_;
};

}  // namespace
}  // namespace toolchains

void check_toolchains(const Analysis& repo, Findings& out) {
  toolchains::ConflictSearch search(repo);
  for (const JobReach* job : repo.reach().jobs()) search.search(*job);
  std::move(search).report(out);
}

}  // namespace willrun::rules
